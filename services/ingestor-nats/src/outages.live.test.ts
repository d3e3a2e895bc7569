import {
  Annals,
  alertStream,
  annalsCommand,
  eventually,
  FaultyLink,
  freshStores,
  lacks,
  natsBus,
  startNats,
  times,
  toBytes,
} from '@annals/testkit';
import { expectEachOnce, untilSettled } from '@annals/testkit/conformance';
import { describe, expect, test } from 'vitest';

const LOST = 'annals_messages_lost_total';
const untilLag = (annals, lag) =>
  eventually(async () => expect(await annals.metric('annals_source_lag_messages')).toBe(lag));

describe.skipIf(lacks('nats', 'clickhouse', 'postgres')).concurrent('the NATS ingestor', () => {
  test("keeps reconnecting past the client's limit of ten attempts, and alerts once NATS is back", async () => {
    await using server = await startNats();
    await using stores = await freshStores();
    await using bus = await natsBus(server.address);
    await using alerts = await alertStream(server.address);
    await using annals = await Annals.ready({ ...stores.env, ...alerts.env, ...bus.env });
    await bus.publish(times(5, bus.message));
    await untilSettled(bus);

    await server.kill();
    await annals.untilUnready(/NATS can't be reached/);
    const [{ receivedAt }] = await annals.untilEvents(1, 'eventType=audit.dlq.alert.v1');
    // By default the client tries ten times, two seconds apart.
    await eventually(() => expect(Date.now() - Date.parse(receivedAt)).toBeGreaterThan(22_000));
    await server.start();
    await eventually(() => bus.publish(times(10, bus.message)));

    await expectEachOnce(annals, bus, 10);
    await alerts.until(1, 'recovered');
    expect(await alerts.all()).toMatchObject([
      { disposition: 'retrying', waitingFor: 'bus' },
      { disposition: 'recovered' },
    ]);
  });

  test("keeps within the server's and the stream's limits, and reports a consumer's limit that it can't meet", async () => {
    await using server = await startNats('', 'limits { max_request_batch: 7, max_ack_pending: 500 }');
    await using stores = await freshStores();
    await using bus = await natsBus(server.address);
    await bus.manager.streams.update(bus.stream, { consumer_limits: { max_ack_pending: 400 } });
    await bus.publish(times(30, bus.message));
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    await expectEachOnce(annals, bus, 30);
    const [{ name, config }] = await Array.fromAsync(bus.manager.consumers.list(bus.stream));
    expect(config).toMatchObject({ max_batch: 7, max_ack_pending: 400 });

    await bus.manager.consumers.update(bus.stream, name, { max_bytes: 1000 });
    await annals.untilUnready(/refuses pulls: Exceeded MaxRequestMaxBytes of 1000/);
  });

  test('replaces a connection that has stalled', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await using link = await FaultyLink.to(bus.env.ANNALS_NATS_URL);
    await using annals = await Annals.ready({ ...stores.env, ...bus.env, ANNALS_NATS_URL: link.address });
    link.stall();
    await bus.publish(times(5, bus.message));
    await annals.untilUnready(/NATS can't be reached/);
    link.mend();

    await expectEachOnce(annals, bus, 5);
  });

  test('counts the messages that a limit drops during an outage from a stream that it reads in part', async () => {
    await using stores = await freshStores();
    await using alerts = await alertStream();
    await using bus = await natsBus();
    await bus.manager.streams.update(bus.stream, { max_msgs: 10 });
    await using annals = await Annals.ready({
      ...stores.env,
      ...alerts.env,
      ...bus.env,
      ANNALS_NATS_SUBJECTS: `${bus.stream}.iam.>`,
    });
    await stores.clickhouse('RENAME TABLE audit_events TO away');
    await alerts.until(1, 'retrying');
    await bus.publish(times(10, bus.message));
    await untilLag(annals, 10);
    await bus.publish(times(100, (number) => bus.message(10 + number)));

    await eventually(async () => expect(await annals.metric(LOST)).toBe(100));
  });

  test('reports no loss when a stream is deleted after it was read', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    await stores.clickhouse('RENAME TABLE audit_events TO away');
    await bus.publish(times(20, bus.message));
    await untilLag(annals, 20);
    await stores.clickhouse('RENAME TABLE away TO audit_events');
    await untilSettled(bus);
    await bus.manager.streams.delete(bus.stream);

    await untilLag(annals, 0);
    expect(await annals.metric(LOST)).toBe(0);
  });

  test('counts a stream that refuses its consumer as an outage, and doctor reports it', async () => {
    await using stores = await freshStores();
    await using alerts = await alertStream();
    await using bus = await natsBus();
    await bus.manager.streams.delete(bus.stream);
    await bus.manager.streams.add({ name: bus.stream, subjects: [`${bus.stream}.>`], max_consumers: 1 });
    await bus.manager.consumers.add(bus.stream, { durable_name: 'other', ack_policy: 'explicit' });
    await bus.publish([bus.message(0)]);
    const env = { ...stores.env, ...alerts.env, ...bus.env };
    await using annals = await Annals.start(env);
    await annals.untilUnready(/refused a consumer/);
    expect((await annalsCommand(['doctor'], env)).stdout).toContain("no room for Annals' consumer");
    await alerts.until(1, 'retrying');

    await bus.manager.consumers.delete(bus.stream, 'other');
    await expectEachOnce(annals, bus, 1);
    await alerts.until(1, 'recovered');
  });

  test('accepts any header name, and keeps apart two dead letters that differ only in their headers', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await using core = await Annals.ready({ ...stores.env, ANNALS_STORAGE_TOKEN: 'inside' }, 'storage', 'query');
    await using _ingestor = await Annals.ready(
      { ...bus.env, ANNALS_STORAGE_URL: core.url, ANNALS_STORAGE_TOKEN: 'inside' },
      'ingestor-nats',
    );
    // This client refuses to send such header names, but other clients send them.
    const raw = (...lines) => ({ encode: () => Buffer.from(['NATS/1.0', ...lines, '', ''].join('\r\n')) });
    bus.nats.publish(bus.address, 'junk', { headers: raw('__proto__: first') });
    bus.nats.publish(bus.address, toBytes(bus.message(0)), { headers: raw('Trace Id: abc', 'no colon') });
    await core.untilEvents(1, 'channel=nats');
    await core.untilDeadLetters(1);

    await bus.manager.streams.delete(bus.stream);
    await bus.manager.streams.add({ name: bus.stream, subjects: [`${bus.stream}.>`] });
    bus.nats.publish(bus.address, 'junk', { headers: raw('__proto__: second') });
    const [{ id }] = await core.untilDeadLetters(2);
    expect((await core.request(`/v1/dead-letters/${id}/raw?part=headers`)).text).toBe(
      '{"data":{"__proto__":"second"}}',
    );
  });

  test('reads the older messages of the added subjects when ANNALS_NATS_SUBJECTS is widened', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await bus.publish(times(5, bus.message));
    await bus.jetstream.publish(`${bus.stream}.narrow`, toBytes(bus.message(5)));
    await using narrow = await Annals.start({ ...stores.env, ...bus.env, ANNALS_NATS_SUBJECTS: `${bus.stream}.*` });
    await narrow.untilEvents(1);
    await narrow.stop();

    await using wide = await Annals.ready({ ...stores.env, ...bus.env });
    await expectEachOnce(wide, bus, 6);
  });

  test('creates its consumer again when someone deletes it', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    await bus.publish(times(5, bus.message));
    await untilSettled(bus);
    for await (const { name } of bus.manager.consumers.list(bus.stream))
      await bus.manager.consumers.delete(bus.stream, name);
    await bus.publish(times(10, bus.message));

    await expectEachOnce(annals, bus, 10);
    expect(await annals.metric(LOST)).toBe(0);
  });

  test.for([
    ['all of it', '>', 'dropped at least 7 of its messages'],
    ['a part of it', 'iam.>', "dropped 7 of its messages while Annals wasn't reading"],
  ])('alerts once about a stream that was purged while it was stopped, reading %s', async ([, tail, expectedText]) => {
    await using stores = await freshStores();
    await using alerts = await alertStream();
    await using bus = await natsBus();
    const env = { ...stores.env, ...alerts.env, ...bus.env, ANNALS_NATS_SUBJECTS: `${bus.stream}.${tail}` };
    await (await Annals.ready(env)).stop();
    await bus.publish(times(7, bus.message));
    await bus.manager.streams.purge(bus.stream);
    await bus.publish(times(2, bus.message));

    await using annals = await Annals.ready(env);
    expect(await alerts.until(1, 'lost')).toMatchObject([
      { lostCount: 7, lastError: expect.stringContaining(expectedText) },
    ]);
    await expectEachOnce(annals, bus, 2);
    await annals.stop();
    await using later = await Annals.ready(env);
    await untilLag(later, 0);
    expect(await later.metric(LOST)).toBe(0);
  });

  test.for([
    ['purged', (bus) => bus.manager.streams.purge(bus.stream)],
    ['deleted', (bus) => bus.manager.streams.delete(bus.stream)],
  ])('alerts about a stream that is %s during an outage', async ([, drop]) => {
    await using stores = await freshStores();
    await using link = await FaultyLink.to(stores.env.ANNALS_CLICKHOUSE_URL);
    await using alerts = await alertStream();
    await using bus = await natsBus();
    link.cut();
    await using annals = await Annals.start({
      ...stores.env,
      ...alerts.env,
      ...bus.env,
      ANNALS_CLICKHOUSE_URL: link.address,
    });
    await bus.publish(times(4, bus.message));
    await untilLag(annals, 4);
    await drop(bus);

    expect(await alerts.until(1, 'lost')).toMatchObject([{ lostCount: 4, channel: 'nats' }]);
  });

  test.for([
    ['all of it', '>'],
    ['a part of it', 'iam.>'],
  ])('reports no loss for messages that were dropped after they were read, reading %s', async ([, tail]) => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await bus.manager.streams.update(bus.stream, { max_msgs: 300 });
    await using annals = await Annals.ready({
      ...stores.env,
      ...bus.env,
      ANNALS_NATS_SUBJECTS: `${bus.stream}.${tail}`,
    });
    for (let round = 0; round < 30; round++) {
      await bus.publish(times(100, (number) => bus.message(round * 100 + number)));
      await bus.jetstream.publish(`${bus.stream}.other`, toBytes(bus.message(0)));
      await untilSettled(bus);
    }
    await bus.manager.streams.purge(bus.stream);
    await stores.clickhouse('RENAME TABLE audit_events TO away');
    await bus.publish([bus.message(0), bus.message(1), bus.message(2)]);

    await untilLag(annals, 3);
    expect(await annals.metric(LOST)).toBe(0);
  });
});
