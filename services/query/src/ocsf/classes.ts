// Which OCSF 1.8.0 class and activity a row is. A class is chosen only if the row has what that class requires.
import { deriveOutcome, type Facts, type Json, member, remember, typeWords } from '@annals/record';

const IDENTITY = { uid: 3, name: 'Identity & Access Management' };

export const CLASSES = {
  account: { uid: 3001, name: 'Account Change', category: IDENTITY },
  entity: { uid: 3004, name: 'Entity Management', category: IDENTITY },
  access: { uid: 3005, name: 'User Access Management', category: IDENTITY },
  group: { uid: 3006, name: 'Group Management', category: IDENTITY },
  api: { uid: 6003, name: 'API Activity', category: { uid: 6, name: 'Application Activity' } },
} as const;

export type Activity = readonly [id: number, name: string];

export interface Classified {
  kind: keyof typeof CLASSES;
  activity: Activity;
  /** The attributes that the class requires, unless it is `entity` or `api`. */
  attributes?: object;
}

const BY_ACTION: Record<Facts['action'], Activity> = {
  create: [1, 'Create'],
  read: [2, 'Read'],
  update: [3, 'Update'],
  delete: [4, 'Delete'],
  other: [99, 'Other'],
};

const byVerb = (...activities: [...Activity, verbs: string][]): Map<string, Activity> =>
  new Map(
    activities.flatMap(([id, name, verbs]) => verbs.split(' ').map((verb): [string, Activity] => [verb, [id, name]])),
  );

const ENTITY_VERBS = byVerb(
  [5, 'Move', 'moved'],
  [8, 'Enable', 'enabled'],
  [9, 'Disable', 'disabled'],
  [10, 'Activate', 'activated'],
  [11, 'Deactivate', 'deactivated'],
  [12, 'Suspend', 'suspended'],
  [13, 'Resume', 'resumed reactivated'],
);
const ACCOUNT_VERBS = byVerb(
  [1, 'Create', 'created'],
  [2, 'Enable', 'enabled activated reactivated'],
  [5, 'Disable', 'disabled deactivated suspended revoked'],
  [6, 'Delete', 'deleted'],
  [9, 'Lock', 'locked'],
  [12, 'Unlock', 'unlocked'],
);
const ACCESS_VERBS = byVerb(
  [1, 'Assign Privileges', 'created assigned granted added'],
  [2, 'Revoke Privileges', 'removed revoked deleted'],
);
const MEMBER_VERBS = byVerb(
  [3, 'Add User', 'assigned added created joined'],
  [4, 'Remove User', 'removed deleted left'],
);
const GROUP_VERBS = byVerb([6, 'Create', 'created'], [5, 'Delete', 'deleted']);

/** The last word of a type, and the words before it. */
const partsOf = remember((eventType: string) => {
  const words = typeWords(eventType);
  return { verb: words.at(-1) ?? '', noun: words.slice(0, -1).join('_') };
});

export function classify(facts: Facts, payload: Json): Classified {
  const { eventType, action, resourceId, subject } = facts;
  if (eventType.startsWith('http.')) return { kind: 'api', activity: BY_ACTION[action] };
  const { verb, noun } = partsOf(eventType);
  const first = (...names: string[]): string | undefined =>
    names
      .map((name) => member(payload, name))
      .find((value): value is string => typeof value === 'string' && value !== '');
  const itself = resourceId && { uid: resourceId, name: subject ?? undefined };
  const userId = first('userId');
  const user = userId && { uid: userId };
  const role = first('role', 'roleName', 'roleKey', 'roleId', 'permission', 'featureKey');
  const groupId = first('groupId', 'teamId', 'nodeId');

  const candidates: [RegExp, Classified['kind'], Map<string, Activity>, object | '' | null | undefined][] = [
    [/(^|_)(users?|service_account)$/, 'account', ACCOUNT_VERBS, itself && { user: itself }],
    [
      /(^|_)(assignment|role|role_grant|user_override)$/,
      'access',
      ACCESS_VERBS,
      user && role && { user, privileges: [role] },
    ],
    [/(^|_)(membership|member)$/, 'group', MEMBER_VERBS, user && groupId && { user, group: { uid: groupId } }],
    [/(^|_)groups?$/, 'group', GROUP_VERBS, itself && { group: itself }],
  ];
  for (const [nouns, kind, verbs, attributes] of candidates) {
    const activity = verbs.get(verb);
    if (activity && attributes && nouns.test(noun)) return { kind, activity, attributes };
  }
  return { kind: 'entity', activity: ENTITY_VERBS.get(verb) ?? BY_ACTION[action] };
}

/** Without an outcome, an activity that OCSF has a name for counts as a success, since its publisher says that it happened. */
export function statusOf(facts: Facts, { activity }: Classified): Activity {
  const outcome = deriveOutcome(facts);
  if (outcome === 'failure') return [2, 'Failure'];
  return outcome === null && activity === BY_ACTION.other ? [0, 'Unknown'] : [1, 'Success'];
}
