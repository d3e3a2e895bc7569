// What reads should answer, worked out in the plainest way from what was sent.
import { minutesAgo } from '@annals/testkit';
import * as fc from 'fast-check';

const DAY = 24 * 60;
const TIMES = [10, 11, 3 * DAY, 40 * DAY, 41 * DAY].map(minutesAgo);
const VALUES = {
  tenantId: ['north', 'south'],
  eventId: ['s1', 's2', 'S3', 'sé', 'b1', 'b2'],
  eventType: ['keys.created', 'keys.deleted', 'keysmith.read'],
  actorId: ['007', '7', "o'\\\t\n%"],
  resourceId: ['r1', 'r2', 'r3'],
  dataSubjectId: ['p1', 'p2'],
  statusCode: [200, 403],
};
const NOTES = ['Frau Müller', 'MÜLLER\nsigned', 'mueller signed', 'Müllerin'];
const COMPARED = [...Object.keys(VALUES), 'occurredAt'];

const one = (name) => fc.constantFrom(...VALUES[name]);
const some = (values) => fc.subarray(values, { minLength: 1, maxLength: 2 });
const rarely = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

const entry = fc
  .record({
    ...Object.fromEntries(Object.keys(VALUES).map((name) => [name, one(name)])),
    dataSubjectId: fc.option(one('dataSubjectId')),
    occurredAt: fc.constantFrom(...TIMES),
    payload: fc.record({ note: fc.constantFrom(...NOTES) }),
    changes: fc.record({ changedFields: some(['name', 'role', 'zip']) }),
    entities: some(VALUES.resourceId),
  })
  .map(({ entities, resourceId, ...fields }) =>
    fields.eventId.startsWith('b')
      ? { ...fields, entities: entities.map((id) => ({ id })) }
      : { ...fields, resourceId },
  );

/** Requests, each a list of entries. Few ids and times make revisions common, and a third are redeliveries. */
export const requests = fc.array(entry, { minLength: 40, maxLength: 90 }).chain((entries) => {
  const request = fc.array(fc.constantFrom(...entries), { minLength: 1, maxLength: 20 });
  return fc.array(request, { minLength: 8, maxLength: 12 });
});

export const question = fc.record({
  filters: fc.record({
    ...Object.fromEntries(Object.entries(VALUES).map(([name, values]) => [name, rarely(some(values))])),
    eventType: rarely(some([...VALUES.eventType, 'keys.*'])),
    changedField: rarely(some(['name', 'role', 'none'])),
    q: rarely(some(['müller', 'Signed MÜLLER', 'frau'])),
    from: rarely(fc.constantFrom(...TIMES.slice(1))),
    // Annals' own rows are newer.
    to: fc.constantFrom(minutesAgo(1), minutesAgo(1), minutesAgo(1), ...TIMES.slice(0, 2)),
  }),
  order: fc.constantFrom('asc', 'desc'),
  limit: fc.integer({ min: 1, max: 25 }),
  offset: fc.nat(12),
  collapse: fc.boolean(),
});

export const nameOf = ({ tenantId, eventId, resourceId }) =>
  `${tenantId} ${eventId} ${eventId.startsWith('b') ? resourceId : ''}`;

/** The part of a row that the model knows. */
export function essenceOf({ payload, changes, entityCount, ...row }) {
  const fields = Object.fromEntries(COMPARED.map((name) => [name, row[name]]));
  return { ...fields, entityCount, note: payload.note, changedFields: changes.changedFields };
}

/** Each row as `{id, versions}`, oldest first. The version that readers get is its first. */
export function rowsOf(sent, ids) {
  const rows = new Map();
  for (const { entities, ...fields } of sent.flat()) {
    for (const { id: resourceId } of entities ?? [{ id: fields.resourceId }]) {
      const version = essenceOf({ ...fields, resourceId, entityCount: entities?.length ?? 1 });
      const id = ids.get(nameOf(version));
      const key = [version.occurredAt, version.eventId, id].join(' ');
      const { versions } = rows.get(key) ?? rows.set(key, { id, versions: [] }).get(key);
      if (!versions.some((known) => JSON.stringify(known) === JSON.stringify(version))) versions.unshift(version);
    }
  }
  return [...rows.keys()].sort().map((key) => rows.get(key));
}

const wordsOf = (text) => text.toLowerCase().split(/\s/);
const RULES = {
  from: (version, time) => version.occurredAt >= time,
  to: (version, time) => version.occurredAt < time,
  eventType: ({ eventType }, type) => (type === 'keys.*' ? eventType.startsWith('keys.') : eventType === type),
  changedField: (version, field) => version.changedFields.includes(field),
  q: (version, words) => wordsOf(words).every((word) => wordsOf(version.note).includes(word)),
};

export function matching(rows, filters) {
  const passes = (version) =>
    Object.entries(filters).every(
      ([name, values]) =>
        values === undefined ||
        [values].flat().some((value) => (RULES[name] ? RULES[name](version, value) : version[name] === value)),
    );
  return rows.filter(({ versions }) => versions.some(passes));
}

/** Those rows again, with only the least id of each bulk event. */
export function collapsed(rows, filters) {
  const seen = new Set();
  return rows.filter(({ versions }) => {
    const passesAs = (isBulk) =>
      matching([{ versions: versions.filter(({ entityCount }) => entityCount > 1 === isBulk) }], filters).length > 0;
    const event = ['tenantId', 'eventId', 'occurredAt'].map((name) => versions[0][name]).join();
    const isFirst = passesAs(true) && !seen.has(event);
    if (isFirst) seen.add(event);
    return isFirst || passesAs(false);
  });
}

/** How many people each actor touched, by day. */
export function statsOf(rows) {
  const current = rows.map(({ versions }) => versions[0]);
  const tally = (some) => ({
    count: some.length,
    distinct: new Set(some.flatMap((row) => row.dataSubjectId ?? [])).size,
  });
  const series = (some) =>
    [...Map.groupBy(some, (row) => `${row.occurredAt.slice(0, 10)}T00:00:00.000Z`)].map(([time, day]) => ({
      time,
      ...tally(day),
    }));
  const top = [...Map.groupBy(current, (row) => row.actorId)]
    .map(([value, own]) => ({ value, ...tally(own), series: series(own) }))
    .sort((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1));
  return { total: current.length, distinct: tally(current).distinct, series: series(current), top };
}
