import { Annals, annalsCommand, freshStores, kafkaBus, lacks, natsBus, times, toBytes, unique } from '@annals/testkit';
import { describe, expect, test } from 'vitest';

test.each([
  [[], {}, '--from or --since'],
  [['--from', '03/01/2026'], {}, '--from must be'],
  [['--from', '2999-01-01'], {}, '--from must be in the past'],
  [['--since', '1h'], {}, 'ANNALS_NATS_URL or ANNALS_KAFKA_BROKERS'],
  [['kafka', '--since', '1h'], { ANNALS_NATS_URL: '127.0.0.1:1' }, 'ANNALS_KAFKA_BROKERS'],
])('rewind %j with %j is refused with a message about %s', async (args, env, cause) => {
  expect(await annalsCommand(['rewind', ...args], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

describe.skipIf(lacks('clickhouse', 'postgres', 'nats', 'kafka'))('a rewind', () => {
  test('reads more than a batch through remote storage, skips aborted transactions, and reports what the bus has dropped', async () => {
    await using stores = await freshStores();
    await using nats = await natsBus();
    await using kafka = await kafkaBus();
    await using annals = await Annals.ready({ ...stores.env, ANNALS_STORAGE_TOKEN: 'secret' });
    await nats.publish(times(10_511, nats.message));
    await nats.manager.streams.purge(nats.stream, { seq: 11 });
    await nats.manager.streams.deleteMessage(nats.stream, 20, false);
    await kafka.publish(times(8, kafka.message));
    await kafka.admin.deleteTopicRecords({ topic: kafka.address, partitions: [{ partition: 1, offset: '1' }] });
    const producer = kafka.kafka.producer({ transactionalId: unique('t'), maxInFlightRequests: 1, idempotent: true });
    await producer.connect();
    for (const [number, end] of [
      [8, 'commit'],
      [9, 'abort'],
    ]) {
      const transaction = await producer.transaction();
      await transaction.send({
        topic: kafka.address,
        messages: [{ partition: 0, value: toBytes(kafka.message(number)) }],
      });
      await transaction[end]();
    }
    await producer.disconnect();
    const env = { ...nats.env, ...kafka.env, ANNALS_STORAGE_URL: annals.url, ANNALS_STORAGE_TOKEN: 'secret' };

    const { code, stdout } = await annalsCommand(['rewind', '--since', '1h'], env);

    expect([code, ...stdout.split('\n')]).toEqual([
      0,
      'nats: 10,500 messages stored or there already, 0 quarantined',
      expect.stringContaining(`  Stream ${nats.stream} has dropped all before 2`),
      `  Stream ${nats.stream} has dropped 1 from among its messages`,
      'kafka: 8 messages stored or there already, 0 quarantined',
      `  Partition 1 of ${kafka.address} has dropped all before offset 1`,
      '',
    ]);
    expect((await annals.request('/v1/stats?by=channel')).body.top).toMatchObject([{ count: 10_500 }, { count: 8 }]);
    expect((await annalsCommand(['rewind', '--since', '0s'], env)).stdout).toMatch(/^nats: 0 .*\n.*\nkafka: 0 .*\n$/);
    const nowhere = { ...env, ANNALS_NATS_SUBJECTS: unique('none'), ANNALS_KAFKA_TOPICS: unique('none') };
    for (const bus of ['nats', 'kafka'])
      expect(await annalsCommand(['rewind', bus, '--since', '1h'], nowhere)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^annals: No (stream|topic) /),
      });
    expect(
      await annalsCommand(['rewind', 'nats', '--since', '1h'], { ...env, ANNALS_STORAGE_TOKEN: 'wrong' }),
    ).toMatchObject({
      code: 1,
      stdout: '',
    });
  });

  test.each([
    ['NATS', natsBus],
    ['Kafka', kafkaBus],
  ])('of %s ends although publishers keep sending, and stores every message from before its start', async (_, open) => {
    await using stores = await freshStores();
    await using bus = await open();
    await using annals = await Annals.ready({ ...stores.env, ANNALS_STORAGE_TOKEN: 'secret' });
    await bus.publish(times(200, bus.message));
    const env = { ...bus.env, ANNALS_STORAGE_URL: annals.url, ANNALS_STORAGE_TOKEN: 'secret' };

    let ended = false;
    const rewinding = annalsCommand(['rewind', '--since', '1h'], env).finally(() => {
      ended = true;
    });
    let sent = 200;
    await Promise.all(
      times(4, async () => {
        while (!ended) await bus.publish([bus.message(sent++)]);
      }),
    );

    expect((await rewinding).code).toBe(0);
    const stored = (await annals.events()).map(({ eventId }) => eventId);
    expect(stored).toEqual(expect.arrayContaining(times(200, bus.eventId)));
  });
});
