// The child process of the embedded ClickHouse. It loads the library that ClickHouse ships for chDB, and runs
// clickhouse-local with its usual HTTP interface.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { libchdbPath } from 'chdb/libchdb';
import { DataType, type JsExternal, load, open } from 'ffi-rs';
import { endProcess, runStore, tellSupervisor } from './child.ts';
import type { ClickHouseOptions } from './clickhouse.ts';
import { keepFoldersSynced } from './clickhouse-folders.ts';
import { syncPath } from './sync.ts';

/** clickhouse-local exits when its query ends, so this query never ends. */
const SERVE_FOREVER_QUERY =
  'SYSTEM START LISTEN HTTP; SELECT sleep(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null';

// clickhouse-local's `default` user can't be given a password, so the only HTTP handler requires the secret headers.
// There is no <logger>, because clickhouse-local would log every query with its data, whatever level is set.
function buildConfiguration({ port, headers, extraXml = '', nativePort }: ClickHouseOptions): string {
  const requiredHeaders = Object.entries(headers).map(([name, value]) => `<${name}>${value}</${name}>`);
  const rule = `<rule><headers>${requiredHeaders.join('')}</headers><handler><type>dynamic_query_handler</type></handler></rule>`;
  return `<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <http_port>${port}</http_port>
  ${requiredHeaders.length > 0 ? `<http_handlers>${rule}</http_handlers>` : ''}
  ${nativePort ? `<tcp_port>${nativePort}</tcp_port>` : ''}
  ${extraXml}
  <!-- Annals syncs each merged part, so the parts that it replaces can go at once, and an erasure needn't wait. -->
  <merge_tree><old_parts_lifetime>1</old_parts_lifetime></merge_tree>
</clickhouse>
`;
}

/** Runs clickhouse-local. The promise rejects with the reason if it ever stops. */
async function runClickHouseLocal(argv: string[]): Promise<never> {
  open({ library: 'chdb', path: libchdbPath() });
  const result: JsExternal = await load({
    library: 'chdb',
    funcName: 'chdb_query_cmdline',
    retType: DataType.External,
    paramsType: [DataType.I32, DataType.StringArray],
    paramsValue: [argv.length, argv],
    runInNewThread: true,
  });
  throw new Error(
    load({
      library: 'chdb',
      funcName: 'chdb_result_error',
      retType: DataType.String,
      paramsType: [DataType.External],
      paramsValue: [result],
    }),
  );
}

/** Returns ClickHouse's response to `SELECT 1`, or `null` if there is none in time. */
function probe({ port, headers }: ClickHouseOptions, timeoutMs: number): Promise<string | null> {
  const request = { method: 'POST', headers, body: 'SELECT 1', signal: AbortSignal.timeout(timeoutMs) };
  return fetch(`http://127.0.0.1:${port}`, request)
    .then((response) => response.text())
    .catch(() => null);
}

async function waitUntilServing(options: ClickHouseOptions): Promise<void> {
  while ((await probe(options, 2000)) !== '1\n') await sleep(20);
}

const stopping = new AbortController();
let syncing: Promise<void> | undefined;

await runStore<ClickHouseOptions>({
  async start(options) {
    const file = join(options.folder, 'config.xml');
    await mkdir(options.folder, { recursive: true, mode: 0o700 });
    await syncPath(dirname(options.folder));
    await writeFile(file, buildConfiguration(options), { mode: 0o600 });
    if (options.syncsFolders) syncing = keepFoldersSynced(options.folder, tellSupervisor, stopping.signal);
    const query = `${options.nativePort ? 'SYSTEM START LISTEN TCP; ' : ''}${SERVE_FOREVER_QUERY}`;
    const running = runClickHouseLocal([
      'clickhouse',
      `--path=${options.folder}`,
      `--config-file=${file}`,
      '--query',
      query,
    ]);
    await Promise.race([running, waitUntilServing(options)]);
    // If clickhouse-local stops later, end this process, so that the supervisor starts a new one.
    running.catch(() => endProcess());
  },
  // An error response counts too, because a server that refuses a query for lack of memory is busy and not hung.
  isResponsive: async (options) => (await probe(options, 30_000)) !== null,
  // ClickHouse needs no orderly shutdown, because it synced every insert to disk before it responded.
  async stop() {
    stopping.abort();
    await syncing;
  },
});
