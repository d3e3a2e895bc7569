import {
  Annals,
  audi,
  cloudEvent,
  entityAudited,
  freshStores,
  kafkaBus,
  lacks,
  natsBus,
  removeFolder,
  scratchFolder,
  sqsBus,
  TEAM,
  times,
  toBytes,
  uuidV7,
} from '@annals/testkit';
import { untilSettled } from '@annals/testkit/conformance';
import { describe, expect, test } from 'vitest';

async function openBuses(cleanUp) {
  const [nats, kafka, sqs] = (await Promise.all([natsBus(), kafkaBus(), sqsBus()])).map((bus) => cleanUp.use(bus));
  return { nats, kafka, sqs, env: { ...nats.env, ...kafka.env, ...sqs.env } };
}

/** Publishes every event twice, as an at-least-once publisher may, and checks that each is stored once. */
async function expectEachEventOnce({ nats, kafka, sqs }, reader) {
  const entities = times(500, (id) => ({ id: `${id}`, context: { keyName: `key.${id}` } }));
  for (let round = 0; round < 2; round++) {
    const read = cloudEvent({
      type: 'clinical.patient_record.read.v1',
      data: { patientId: 'pat_5', purpose: 'treatment' },
    });
    await nats.jetstream.publish(`${nats.stream}.clinical.patient_record.read`, toBytes(read));
    await kafka.publish([
      entityAudited({ newValues: { room: 'C7', doorPin: 4471 } }),
      {
        id: 'k2',
        metadata: { producedBy: 'ONE' },
        data: entityAudited({ entityId: '311', operation: 'DELETE', newValues: null }),
      },
    ]);
    await sqs.publish([audi({ entities })]);
  }
  for (const bus of [nats, kafka, sqs]) await untilSettled(bus);

  const rows = await reader.events();
  expect(rows).toHaveLength(503);
  expect(new Set(rows.map((row) => row.id)).size).toBe(503);
  expect(rows.filter((row) => row.revisionCount > 0)).toEqual([]);
  expect(await reader.events('tenantId=north')).toMatchObject([
    { channel: 'nats', eventType: 'PATIENT_RECORD_READ', dataSubjectId: 'pat_5', purpose: 'treatment' },
  ]);
  expect(await reader.events('eventType=courses.updated')).toMatchObject([
    { channel: 'kafka', changes: { from: { room: 'B2' }, to: { room: 'C7', doorPin: '[REDACTED]' } } },
  ]);
  expect(await reader.events('eventId=k2')).toMatchObject([{ action: 'delete', producer: 'ONE' }]);
  expect(await reader.events(`eventId=${uuidV7(1)}`)).toHaveLength(500);
  expect(await reader.events('resource=key&resourceId=499')).toMatchObject([
    { channel: 'sqs', tenantId: TEAM, subject: 'key.499', entityCount: 500 },
  ]);
}

describe('what is published on three buses is read back, each event once', () => {
  test.skipIf(lacks('nats', 'kafka', 'sqs', 'clickhouse', 'postgres'))(
    'with five processes on real servers',
    async () => {
      await using cleanUp = new AsyncDisposableStack();
      const stores = cleanUp.use(await freshStores());
      const buses = await openBuses(cleanUp);
      const start = async (role, env) =>
        cleanUp.use(await Annals.ready({ ...env, ANNALS_STORAGE_TOKEN: 'inside' }, role));
      const { url: ANNALS_STORAGE_URL } = await start('storage', stores.env);
      const [query] = await Promise.all([
        start('query', { ...stores.env, ANNALS_STORAGE_URL }),
        ...['nats', 'kafka', 'sqs'].map((bus) => start(`ingestor-${bus}`, { ...buses[bus].env, ANNALS_STORAGE_URL })),
      ]);
      await expectEachEventOnce(buses, query);
    },
  );

  test.skipIf(lacks('nats', 'kafka', 'sqs'))('with one process on the embedded stores', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('data'), removeFolder);
    const buses = await openBuses(cleanUp);
    await using annals = await Annals.ready({ ...buses.env, ANNALS_DATA_DIR });
    await expectEachEventOnce(buses, annals);
    expect(await annals.stop()).toBe(0);
  });
});
