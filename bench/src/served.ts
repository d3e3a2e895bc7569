// One `annals serve` on the embedded stores, with its default settings.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClickHouseTarget } from '@annals/store';
import { Annals, annalsCommand, type Env, eventually, removeFolder, run, scratchFolder } from '@annals/testkit';

export interface Served extends AsyncDisposable {
  annals: Annals;
  folder: string;
  clickhouse: ClickHouseTarget;
  /** Runs SQL in its ClickHouse. */
  ask(query: string): Promise<Response>;
  /** Checks how many rows a reader finds. */
  hasRows(count: number): Promise<void>;
  /** Waits until no merge runs, and the parts that merges replaced are gone. */
  untilMerged(): Promise<void>;
}

const MERGING = 'SELECT 1 FROM system.merges UNION ALL SELECT 1 FROM system.parts WHERE NOT active';

/** What the tests shorten. */
const DEFAULTS = { ANNALS_NATS_ACK_WAIT_SECONDS: undefined, ANNALS_OUTBOX_POLL_MS: undefined };

/** A data folder whose stores are made, so that Annals can store as soon as it listens. */
export async function dataFolder(cleanUp: AsyncDisposableStack): Promise<string> {
  const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('bench'), removeFolder);
  const { code, stderr } = await annalsCommand(['migrate'], { ANNALS_DATA_DIR });
  assert.equal(code, 0, stderr);
  return ANNALS_DATA_DIR;
}

export async function bytesOnDisk(folder: string): Promise<number> {
  return Number.parseInt((await run('du', ['-sk', folder])).stdout, 10) * 1024;
}

/** Resolves when it listens. Without a folder, it has a new one. */
export async function serve(env: Env, given?: string): Promise<Served> {
  await using cleanUp = new AsyncDisposableStack();
  const folder = given ?? (await dataFolder(cleanUp));
  const annals = await Annals.start({ ...env, ...DEFAULTS, ANNALS_DATA_DIR: folder });
  cleanUp.defer(async () => assert.equal(await annals.stop(), 0));
  const { url, headers } = JSON.parse(await readFile(join(folder, 'endpoints.json'), 'utf8')).clickhouse;
  async function ask(body: string): Promise<Response> {
    // Compressing an answer costs more than sending it over loopback does.
    const response = await fetch(`${url}/?database=annals&enable_http_compression=0`, {
      method: 'POST',
      headers,
      body,
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
  const running = cleanUp.move();
  return {
    annals,
    folder,
    clickhouse: { url: `${url}/annals`, headers },
    ask,
    untilMerged: () => eventually(async () => assert.equal(await (await ask(MERGING)).text(), ''), 600_000),
    async hasRows(count) {
      const { body, text } = await annals.request('/v1/stats?interval=year');
      assert.equal(body.total, count, text);
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
