import { readdir, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually, startClickHouse } from '@annals/testkit';
import { expect, test } from 'vitest';
import { ClickHouse } from './connection.ts';

const CLICKHOUSE_DEFAULT_SECONDS = 480;

/** Starts and migrates a server whose configuration has this `old_parts_lifetime`, or else the embedded one's. */
async function startMigrated(cleanUp, seconds) {
  const extraXml = seconds ? `<merge_tree><old_parts_lifetime>${seconds}</old_parts_lifetime></merge_tree>` : '';
  const server = cleanUp.use(await startClickHouse({ extraXml }));
  await cleanUp.adopt(new ClickHouse({ url: `${server.address}/log` }), (opened) => opened.close()).migrate();
  const ask = async (body) => (await (await fetch(server.address, { method: 'POST', body })).text()).trim();
  return { server, ask };
}

test.concurrent.for([
  ["a minute on a server with ClickHouse's defaults", CLICKHOUSE_DEFAULT_SECONDS, 60],
  ['a second in the embedded ClickHouse', null, 1],
])('the parts that a merge replaces are kept for %s', async ([, serverSeconds, expected]) => {
  await using cleanUp = new AsyncDisposableStack();
  const { ask } = await startMigrated(cleanUp, serverSeconds);
  const engine = await ask("SELECT engine_full FROM system.tables WHERE name = 'audit_events'");
  expect(engine.match(/old_parts_lifetime = \d+/g)).toEqual([`old_parts_lifetime = ${expected}`]);
});

test.concurrent('a server keeps its rows if a power cut empties the text index of a part that it just merged', async () => {
  await using cleanUp = new AsyncDisposableStack();
  const { server, ask } = await startMigrated(cleanUp, CLICKHOUSE_DEFAULT_SECONDS);
  for (const id of ['first', 'second'])
    await ask(`INSERT INTO log.audit_events (event_id, occurred_at, payload) VALUES ('${id}', now(), '"some words"')`);
  await ask('OPTIMIZE TABLE log.audit_events FINAL');
  const merged = await ask("SELECT path FROM system.parts WHERE table = 'audit_events' AND active AND rows = 2");

  await server.kill();
  const indexFiles = (await readdir(merged)).filter((name) => name.startsWith('skp_idx_by_search_words'));
  expect(indexFiles).not.toEqual([]);
  for (const name of indexFiles) await truncate(join(merged, name));
  await server.start();

  await eventually(async () =>
    expect(await ask('SELECT event_id FROM log.audit_events ORDER BY event_id')).toBe('first\nsecond'),
  );
  expect(await ask("SELECT count() FROM system.detached_parts WHERE reason LIKE 'broken%'")).toBe('1');
});
