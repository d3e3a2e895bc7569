// ClickHouse, from the library that its makers ship for chDB, serving its own HTTP interface.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { libchdbPath } from 'chdb/libchdb';
import { DataType, type JsExternal, load, open } from 'ffi-rs';
import { endProcess, runStore, tellSupervisor } from './child.ts';
import type { ClickHouseOptions } from './clickhouse.ts';
import { keepFoldersSynced } from './clickhouse-folders.ts';
import { syncPath } from './sync.ts';

/** clickhouse-local ends when its query does. */
const SERVE_FOR_EVER =
  'SYSTEM START LISTEN HTTP; SELECT sleep(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null';

// Its `default` user can have no password, so the only handler is one that demands the secret headers.
// There is no <logger>: here it would write every query, with its data, whatever level is set.
function configuration({ port, headers, more = '', nativePort }: ClickHouseOptions): string {
  const demanded = Object.entries(headers).map(([name, value]) => `<${name}>${value}</${name}>`);
  const rule = `<rule><headers>${demanded.join('')}</headers><handler><type>dynamic_query_handler</type></handler></rule>`;
  return `<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <http_port>${port}</http_port>
  ${demanded.length > 0 ? `<http_handlers>${rule}</http_handlers>` : ''}
  ${nativePort ? `<tcp_port>${nativePort}</tcp_port>` : ''}
  ${more}
</clickhouse>
`;
}

/** Runs clickhouse-local, and so returns only with the reason that it stopped. */
async function run(argv: string[]): Promise<never> {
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

/** What ClickHouse says to `SELECT 1`, or `null` if it says nothing in time. */
function probe({ port, headers }: ClickHouseOptions, timeoutMs: number): Promise<string | null> {
  const request = { method: 'POST', headers, body: 'SELECT 1', signal: AbortSignal.timeout(timeoutMs) };
  return fetch(`http://127.0.0.1:${port}`, request)
    .then((response) => response.text())
    .catch(() => null);
}

async function untilServing(options: ClickHouseOptions): Promise<void> {
  while ((await probe(options, 2000)) !== '1\n') await sleep(20);
}

const stopping = new AbortController();
let syncing: Promise<void> | undefined;

await runStore<ClickHouseOptions>({
  async start(options) {
    const file = join(options.folder, 'config.xml');
    await mkdir(options.folder, { recursive: true, mode: 0o700 });
    await syncPath(dirname(options.folder));
    await writeFile(file, configuration(options), { mode: 0o600 });
    if (options.syncsFolders) syncing = keepFoldersSynced(options.folder, tellSupervisor, stopping.signal);
    const query = `${options.nativePort ? 'SYSTEM START LISTEN TCP; ' : ''}${SERVE_FOR_EVER}`;
    const running = run(['clickhouse', `--path=${options.folder}`, `--config-file=${file}`, '--query', query]);
    await Promise.race([running, untilServing(options)]);
    // Nothing serves once it has stopped, so end, and be started again.
    running.catch(() => endProcess());
  },
  // An error is an answer too: a server that refuses a query for lack of memory is busy, and not hung.
  answers: async (options) => (await probe(options, 30_000)) !== null,
  // Every insert was synced to disk before it was answered.
  async stop() {
    stopping.abort();
    await syncing;
  },
});
