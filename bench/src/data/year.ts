// A year in the life of a platform for clinics, as any number of events. They are the same in each format.
import { minutesAgo, times } from '@annals/testkit';
import { Dice } from './dice.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const YEAR_MS = 365 * DAY_MS;
const END = Date.parse(minutesAgo(0));

const TENANTS = 200;
/** In a tenant. */
const [ACTORS, THINGS, PATIENTS] = [300, 50_000, 20_000];

export const BUSIEST_TENANT = 'tenant_0';
export const A_SMALL_TENANT = 'tenant_150';
/** It has a thousandth of the events, however many there are. */
export const AN_ACTOR = 'user_0_24';
/** Each of these is in as many events, spread over the year, whatever their number. */
export const PLANTED = {
  entity: { text: 'order_planted', events: 40 },
  person: { text: 'patient_planted', events: 100 },
  tenant: { text: `tenant_${TENANTS}`, events: 20 },
  word: { text: 'zanzibar', events: 10 },
} as const;

/** Domain, resource and verb, the most common first. */
const KINDS = [
  'clinical.patient_record.read',
  'orders.order.updated',
  'clinical.lab_result.read',
  'iam.session.created',
  'clinical.clinical_note.read',
  'orders.order.created',
  'clinical.clinical_note.created',
  'scheduling.appointment.updated',
  'clinical.medication.read',
  'billing.invoice.created',
  'iam.user.updated',
  'scheduling.appointment.deleted',
  'iam.role.updated',
  'billing.invoice.updated',
  'tenant.config.changed',
  'iam.service_account.revoked',
].map((kind) => kind.split('.') as [string, string, string]);

const STATES = ['draft', 'pending', 'confirmed', 'in_progress', 'final', 'cancelled', 'archived'];
const PURPOSES = ['treatment', 'payment', 'operations', 'research', 'emergency'];
const SYSTEMS = [
  'Windows NT 10.0; Win64; x64',
  'Macintosh; Intel Mac OS X 14.6',
  'X11; Linux x86_64',
  'Android 15; Mobile',
];
const SYLLABLES = 'ra te no si lu men dor ka vi pol an est ur bi gal ché mo tri ze fun'.split(' ');
/** One in 20 syllables has an accent, so most notes aren't ASCII. */
const WORDS = times(5000, (seed) => {
  const dice = new Dice(seed);
  return times(1 + dice.below(4), () => SYLLABLES[dice.below(SYLLABLES.length)]).join('');
});

export interface Happening {
  number: number;
  id: string;
  time: string;
  tenant: number;
  actor: string;
  domain: string;
  resource: string;
  verb: string;
  resourceId: string;
  ip: string;
  /** A service has none. */
  userAgent: string | undefined;
  requestId: string;
  patientId: string | undefined;
  /** The `status` before and after an update. */
  change: [string, string] | undefined;
  details: Record<string, unknown>;
}

/** Events come in the order of their times, give or take a minute, but one in 100 is up to three days late. */
function timeOf(dice: Dice, share: number): string {
  const late = dice.below(dice.chance(0.01) ? 3 * DAY_MS : MINUTE_MS);
  return new Date(END - YEAR_MS * (1 - share) - late).toISOString();
}

const prose = (dice: Dice, words: number): string => times(words, () => dice.among(WORDS)).join(' ');

function detailsOf(dice: Dice, domain: string, resource: string, verb: string): Happening['details'] {
  if (verb === 'read') return { purpose: dice.among(PURPOSES) };
  if (resource === 'session') return { method: 'password', accessToken: dice.hex(32), remembered: dice.chance(0.3) };
  if (verb !== 'created') return dice.chance(0.2) ? { reason: prose(dice, 3 + dice.below(8)) } : {};
  if (domain === 'clinical') return { title: prose(dice, 3), text: prose(dice, 20 + dice.skewed(600)) };
  const line = (): object => ({
    sku: `sku-${dice.skewed(3000)}`,
    quantity: 1 + dice.skewed(9),
    cents: dice.below(1e5),
  });
  return { number: `N-${dice.below(1e6)}`, currency: 'EUR', lines: times(1 + dice.skewed(8), line) };
}

/** Event `number` of a year that has `count`. */
export function happening(number: number, count: number): Happening {
  const dice = new Dice(number);
  const isPlanted = (what: keyof typeof PLANTED, offset: number): boolean =>
    number % Math.ceil(count / PLANTED[what].events) === offset;
  const [isEntity, isPerson, hasWord] = [isPlanted('entity', 7), isPlanted('person', 11), isPlanted('word', 13)];
  const anyTenant = isEntity || isPerson ? 0 : dice.skewed(dice.chance(0.25) ? 1 : TENANTS);
  const tenant = isPlanted('tenant', 17) ? TENANTS : anyTenant;
  const [domain, resource, verb] = (isPerson && KINDS[0]) || (isEntity && KINDS[1]) || dice.among(KINDS);
  const actor = dice.skewed(ACTORS);
  const client = new Dice(tenant * ACTORS + actor);
  const version = 128 + client.below(14);
  const patientId = isPerson ? PLANTED.person.text : `patient_${tenant}_${dice.below(PATIENTS)}`;
  const thing = resource === 'patient_record' ? patientId : `${resource}_${tenant}_${dice.below(THINGS)}`;
  return {
    number,
    id: dice.uuid(),
    time: timeOf(dice, number / count),
    tenant,
    actor: `user_${tenant}_${actor}`,
    domain,
    resource,
    verb,
    resourceId: isEntity ? PLANTED.entity.text : thing,
    ip: `10.${tenant}.${client.below(256)}.${dice.skewed(250)}`,
    userAgent: dice.chance(0.6)
      ? `Mozilla/5.0 (${client.among(SYSTEMS)}; rv:${version}.0) Gecko/20100101 Firefox/${version}.0`
      : undefined,
    requestId: dice.hex(16),
    patientId: domain === 'clinical' ? patientId : undefined,
    change: verb === 'updated' ? [dice.among(STATES), dice.among(STATES)] : undefined,
    details: { ...detailsOf(dice, domain, resource, verb), ...(hasWord && { remark: `Seen in ${PLANTED.word.text}` }) },
  };
}
