import { remember, withoutVersion } from '@annals/record';

/** The platform's own names for its events: each resource, with what can happen to it. */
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

export interface Kind {
  eventType: string;
  resource: string | null;
}

const BY_TAIL = new Map<string, Kind>([
  ...Object.entries(CATALOGUE).flatMap(([resource, verbs]) =>
    verbs.map((verb): [string, Kind] => {
      const eventType = `${resource}_${verb}`.toUpperCase();
      return [eventType, { eventType, resource }];
    }),
  ),
  ['AUDIT_EXPORT_REQUESTED', { eventType: 'BULK_EXPORT', resource: 'export' }],
]);
const MOST_WORDS = Math.max(...BY_TAIL.keys().map((tail) => tail.split('_').length));

const lookUp = remember((name): Kind | null => {
  const words = withoutVersion(name).toUpperCase().split(/[._-]/);
  for (let count = MOST_WORDS; count > 0; count--) {
    const kind = BY_TAIL.get(words.slice(-count).join('_'));
    if (kind) return kind;
  }
  return null;
});

/** The catalogue's name for an event, by its NATS subject and then by its type. Outside the catalogue, the type stands. */
export function kindOf(subject: string | undefined, type: string): Kind {
  return (
    (subject === undefined ? null : lookUp(subject)) ??
    lookUp(type) ?? { eventType: type, resource: withoutVersion(type).split('.').at(-2) || null }
  );
}
