// The clinical platform has a catalogue of names for its events, such as `USER_CREATED`. This file maps a NATS subject
// or a CloudEvent type, such as `iam.user.created.v1`, to its catalogue name.
import { memoize, stripVersion } from '@annals/record';

/** Each resource, with the verbs that apply to it. A catalogue name is `RESOURCE_VERB`. */
const CATALOGUE: Record<string, string[]> = {
  user: ['created', 'updated', 'suspended', 'reactivated', 'deactivated'],
  provider_profile: ['updated'],
  provider_node: ['assigned', 'removed'],
  service_account: ['created', 'revoked'],
  tenant: ['created', 'activated', 'suspended', 'reactivated', 'terminated'],
  tenant_config: ['changed'],
  subscription: ['updated', 'expired'],
  node: ['created', 'updated', 'deactivated'],
  edge: ['created', 'removed'],
  membership: ['assigned', 'removed'],
  license: ['assigned', 'updated', 'revoked', 'expired'],
  role: ['created', 'updated'],
  assignment: ['created', 'removed'],
  policy: ['created', 'updated'],
  platform_config: ['changed'],
  feature_flag: ['created', 'updated', 'archived'],
  feature: ['created', 'updated'],
  role_grant: ['created'],
  user_override: ['created'],
  design_token: ['updated'],
  patient_record: ['read'],
  clinical_note: ['read'],
  lab_result: ['read'],
  medication: ['read'],
};

export interface EventKind {
  eventType: string;
  resource: string | null;
}

/** The catalogue, keyed by the last segments of a subject or type, in upper case and joined with `_`. */
const KINDS_BY_SUFFIX = new Map<string, EventKind>([
  ...Object.entries(CATALOGUE).flatMap(([resource, verbs]) =>
    verbs.map((verb): [string, EventKind] => {
      const eventType = `${resource}_${verb}`.toUpperCase();
      return [eventType, { eventType, resource }];
    }),
  ),
  ['AUDIT_EXPORT_REQUESTED', { eventType: 'BULK_EXPORT', resource: 'export' }],
]);

/** The platform's subjects have one of these prefixes, and its types usually have none. */
const PREFIX = /^(?:com\.ghasi-ehr|ghasi)\./i;
/**
 * Every subject and type of the platform begins with one of these families. Checking the family stops another company's
 * `policy.created` from being renamed.
 */
const FAMILIES = new Set(
  ['iam', 'tenant', 'hierarchy', 'licensing', 'access_policy', 'platform', 'config_resolver', 'clinical', 'audit'].map(
    (family) => family.toUpperCase(),
  ),
);
/** These families also serve as the resource: `licensing.assigned` is about a license. */
const FAMILY_RESOURCES = new Map([
  ['LICENSING', 'LICENSE'],
  ['ACCESS_POLICY', 'POLICY'],
]);
const MAX_SUFFIX_SEGMENTS = Math.max(...KINDS_BY_SUFFIX.keys().map((suffix) => suffix.split('_').length));

const findInCatalogue = memoize((name): EventKind | null => {
  const [family = '', ...rest] = stripVersion(name).replace(PREFIX, '').toUpperCase().replaceAll('-', '_').split('.');
  if (!FAMILIES.has(family)) return null;
  const segments = [FAMILY_RESOURCES.get(family) ?? family, ...rest];
  for (let count = MAX_SUFFIX_SEGMENTS; count > 0; count--) {
    const kind = KINDS_BY_SUFFIX.get(segments.slice(-count).join('_'));
    if (kind) return kind;
  }
  return null;
});

const classifyType = memoize(
  (type): EventKind =>
    findInCatalogue(type) ?? {
      eventType: type,
      // The publisher may have used a catalogue name as its type. Otherwise the resource is the last segment but one.
      resource: KINDS_BY_SUFFIX.get(type)?.resource ?? (stripVersion(type).split('.').at(-2) || null),
    },
);

/**
 * Looks an event up in the catalogue, first by its NATS subject and then by its type. An event that is not in the
 * catalogue keeps its own type.
 */
export function classifyEvent(subject: string | undefined, type: string): EventKind {
  return (subject === undefined ? null : findInCatalogue(subject)) ?? classifyType(type);
}
