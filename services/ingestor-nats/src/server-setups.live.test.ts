import {
  Annals,
  alertStream,
  annalsCommand,
  eventually,
  freePort,
  freshStores,
  lacks,
  natsBus,
  startNats,
  times,
} from '@annals/testkit';
import { expectEachOnce } from '@annals/testkit/conformance';
import { describe, expect, test } from 'vitest';

async function listDoctorProblems(env) {
  const { stdout } = await annalsCommand(['doctor', '--json'], env);
  const findings = stdout.trim().split('\n').map(JSON.parse);
  return findings.filter(({ part, level }) => part === 'NATS' && level !== 'ok').map(({ what }) => what);
}

describe.skipIf(lacks('nats', 'clickhouse', 'postgres'))('the NATS ingestor', () => {
  test("reads, alerts, diagnoses and rewinds in a hub's domain through a leaf node", async () => {
    const port = await freePort();
    await using hub = await startNats(`leafnodes { listen: 127.0.0.1:${port} }`, 'domain: hub');
    await using leaf = await startNats(`leafnodes { remotes: [{ url: "nats://127.0.0.1:${port}" }] }`, 'domain: leaf');
    await using stores = await freshStores();
    await using bus = await natsBus(hub.address);
    await using alerts = await alertStream(hub.address);
    await bus.publish([...times(5, bus.message), 'junk']);
    const env = { ...stores.env, ...alerts.env, ...bus.env, ANNALS_NATS_URL: leaf.address, ANNALS_NATS_DOMAIN: 'hub' };

    await using annals = await Annals.ready(env);
    await expectEachOnce(annals, bus, 5);
    await alerts.until(1, 'quarantined');
    expect(await listDoctorProblems(env)).toEqual([]);
    expect((await annalsCommand(['rewind', '--since', '1h'], env)).stdout).toContain('nats: 5 messages stored');
    expect(await listDoctorProblems({ ...env, ANNALS_NATS_DOMAIN: 'other' })).toEqual([
      expect.stringContaining('ANNALS_NATS_DOMAIN'),
    ]);
  });

  test("warns of a stream's inactive_threshold, and removes it from the consumer once the stream has none", async () => {
    await using stores = await freshStores();
    await using alerts = await alertStream();
    await using bus = await natsBus();
    const env = { ...stores.env, ...alerts.env, ...bus.env };
    const threshold = async () =>
      (await Array.fromAsync(bus.manager.consumers.list(bus.stream)))[0].config.inactive_threshold;
    await bus.manager.streams.update(bus.stream, { consumer_limits: { inactive_threshold: 600e9 } });
    await using _annals = await Annals.ready(env);
    expect(await threshold()).toBe(600e9);
    expect(await listDoctorProblems(env)).toEqual([
      expect.stringContaining('deletes a consumer that is idle for 10 min'),
    ]);

    await bus.manager.streams.update(bus.stream, { consumer_limits: { inactive_threshold: 0 } });
    await eventually(async () => expect(await threshold()).toBeUndefined());
  });
});
