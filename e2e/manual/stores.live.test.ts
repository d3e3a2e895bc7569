// The manual's ways to get a log back, and to move it.
import { eventually, freePort, freshStores, lacks, natsBus, startShards, times } from '@annals/testkit';
import { untilSettled } from '@annals/testkit/conformance';
import { describe, expect, test } from 'vitest';
import { example } from './pages.fixture.ts';
import { JQ, openTerminal } from './terminal.fixture.ts';

describe.skipIf(!JQ || lacks('nats', 'clickhouse', 'postgres')).concurrent('the manual', () => {
  test('gets a lost data folder back, and then moves the log to servers', async () => {
    await using bus = await natsBus();
    await using stores = await freshStores();
    const port = await freePort();
    const ANNALS_URL = `http://127.0.0.1:${port}`;
    await using terminal = await openTerminal({ ...bus.env, ANNALS_URL, ANNALS_PORT: port, ANNALS_LEDGER_KEY: '' });
    const untilReady = () => eventually(async () => expect((await fetch(`${ANNALS_URL}/readyz`)).status).toBe(200));
    async function publish(first) {
      await bus.publish(times(5, (at) => bus.message(first + at)));
      await untilSettled(bus);
    }
    const eventIds = async () =>
      (await terminal.run('annals search --channel nats | jq -r .eventId')).trim().split('\n').sort();

    let stop = terminal.start('annals serve &');
    await untilReady();
    await publish(0);
    const printed = await terminal.run(example('docs/guides/backup.md#backing-up'));
    expect(printed).toBe(example('docs/guides/backup.md#backing-up:2').replace(/\S+Z/, printed.match(/\S+Z/)[0]));
    await publish(5);
    await stop();
    await terminal.run('rm -r .annals');

    stop = terminal.start(example('docs/guides/backup.md#restoring'));
    await untilReady();
    expect(await eventIds()).toHaveLength(5);
    expect(await terminal.run(example('docs/guides/backup.md#restoring:2'))).toMatch(
      /nats: 10 messages.*was created only at.*No finding\n$/s,
    );
    expect(await eventIds()).toEqual(times(10, bus.eventId).sort());
    await stop();

    const move = example('docs/guides/backup.md#moving-to-other-stores', {
      'http://127.0.0.1:8123': stores.env.ANNALS_CLICKHOUSE_URL,
      'postgres://annals@127.0.0.1/annals': stores.env.ANNALS_POSTGRES_URL,
    });
    expect(await terminal.run(move)).toMatch(/No finding\n$/);
    expect(await stores.clickhouse("SELECT DISTINCT id FROM audit_events WHERE channel = 'nats'")).toHaveLength(10);
  });

  test('sets up a cluster', async () => {
    await using cluster = await startShards((ports) =>
      example('docs/guides/cluster.md#setting-it-up', {
        'ch-1</host><port>9000': `127.0.0.1</host><port>${ports[0]}`,
        'ch-2</host><port>9000': `127.0.0.1</host><port>${ports[1]}`,
      }),
    );
    await using stores = await freshStores();
    await using terminal = await openTerminal({ ANNALS_POSTGRES_URL: stores.env.ANNALS_POSTGRES_URL });
    const [first, second] = cluster.shards.map(({ address }) => address);
    const setUp = example('docs/guides/cluster.md#setting-it-up:2', {
      'http://ch-1:8123': first,
      'http://ch-2:8123': second,
    });

    expect(await terminal.run(setUp)).toMatch(/ClickHouse takes rows.*\n0 faults/s);
    expect(await (await fetch(`${second}/?query=EXISTS annals.audit_events_local`)).text()).toBe('1\n');
  });
});
