import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { createContext, readSettings } from '@annals/runtime';
import { describe, expect, test, vi } from 'vitest';
import { Api } from './api.ts';
import { REQUEST_BUDGET } from './request-body.ts';
import { createServer, listen } from './server.ts';

const MIB = 2 ** 20;
/** Larger than what the kernel buffers for a connection. */
const ANSWER = randomBytes(16 * MIB);

/** A server with room for one large body in each direction. A token is the name of its tenant. */
async function setUp(cleanUp, { waitMs = 50_000, folder = '' } = {}) {
  const scratch = cleanUp.adopt(await mkdtemp(join(tmpdir(), 'budget-')), (path) => rm(path, { recursive: true }));
  const context = createContext(readSettings({ ANNALS_PORT: '0', ANNALS_DATA_DIR: folder || scratch }));
  const limits = { small: { total: 2 * MIB, perParty: 2 * MIB }, large: { total: 4 * MIB, perParty: 4 * MIB }, waitMs };
  const server = cleanUp.use(createServer(context, { requests: limits, answers: limits }));
  cleanUp.defer(() => server.server.closeAllConnections());
  const api = new Api();
  const route = { needs: 'token', summary: '', answers: {} };
  api.add({
    ...route,
    method: 'POST',
    path: '/',
    bytes: { limit: 4 * MIB },
    handle: async ({ bytes }) => ({ isIntact: bytes.equals(ANSWER.subarray(0, bytes.length)), length: bytes.length }),
  });
  api.add({
    ...route,
    method: 'GET',
    path: '/',
    handle: ({ answer }) => answer.reserve(ANSWER.length).then(() => ANSWER),
  });
  api.add({
    ...route,
    method: 'GET',
    path: '/failing',
    handle: async ({ answer }) => answer.bodyInPieces([ANSWER], () => Promise.reject(new Error('The store failed'))),
  });
  api.serveOn(server, async (tenantId) => ({ kind: 'key', id: '', name: null, scopes: [], tenantId }));
  const url = await listen(server, context);

  function begin(method, headers = {}, path = '/') {
    const sending = request(url + path, { method, headers: { 'x-api-token': 'north', ...headers } });
    return { sending, answered: once(sending, 'response').then(([answer]) => answer) };
  }
  function post(length, headers = {}) {
    const { sending, answered } = begin('POST', headers);
    sending.end(ANSWER.subarray(0, length));
    return answered;
  }
  function get(path) {
    const { sending, answered } = begin('GET', {}, path);
    sending.end();
    return answered;
  }
  /** Sends a part of a large body, and resolves once that has the budget. */
  async function stall(headers = { 'content-length': 4 * MIB }) {
    const stalled = begin('POST', headers);
    stalled.answered.catch(() => {});
    stalled.sending.write(ANSWER.subarray(0, MIB));
    await vi.waitUntil(
      () => {
        using probe = server.getDecorator(REQUEST_BUDGET).tryTake('probe', 4 * MIB);
        return probe === null;
      },
      { timeout: 30_000 },
    );
    return stalled;
  }
  return { post, get, stall, scratch };
}

const CHUNKED = { 'transfer-encoding': 'chunked' };

describe('a request body', () => {
  test.each([
    ['of a stated length', undefined],
    ['in chunks', CHUNKED],
  ])('%s holds the budget, so that a large post gets a 503 while small ones go on', async (_, headers) => {
    await using cleanUp = new AsyncDisposableStack();
    const { post, stall } = await setUp(cleanUp, { waitMs: 50 });
    const { sending, answered } = await stall(headers);
    expect(await post(4 * MIB, { connection: 'close' })).toMatchObject({
      statusCode: 503,
      headers: { 'retry-after': '2' },
    });
    expect(await json(await post(MIB))).toEqual({ isIntact: true, length: MIB });
    expect(await json(await post(1000, CHUNKED))).toEqual({ isIntact: true, length: 1000 });

    sending.end(ANSWER.subarray(MIB, 4 * MIB));
    expect(await json(await answered)).toEqual({ isIntact: true, length: 4 * MIB });
    expect((await post(3 * MIB)).statusCode).toBe(200);
  });

  test('that stalls is refused once another waits, and the other goes on', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { post, stall } = await setUp(cleanUp);
    const { answered } = await stall();
    expect(await json(await post(3 * MIB))).toEqual({ isIntact: true, length: 3 * MIB });
    expect(await json(await answered)).toMatchObject({ status: 503, detail: expect.stringContaining('too slowly') });
  });

  test('gives its budget back if its sender leaves, or sends too much', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { post, stall } = await setUp(cleanUp);
    (await stall()).sending.destroy();
    expect((await post(5 * MIB, CHUNKED)).statusCode).toBe(413);
    expect((await post(4 * MIB)).statusCode).toBe(200);
  });
});

describe('an answer', () => {
  test('that its client does not take waits on disk, in no file with a name, and arrives whole', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { get, scratch } = await setUp(cleanUp);
    const unread = [await get(), await get()];
    expect((await buffer(await get())).equals(ANSWER)).toBe(true);
    expect(await readdir(scratch)).toEqual([]);
    for (const answer of unread) expect((await buffer(answer)).equals(ANSWER)).toBe(true);
  });

  test('that can not go to disk is cut off, and the next is served', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { get } = await setUp(cleanUp, { folder: join(import.meta.filename, 'no-folder') });
    const unread = await get();
    expect((await buffer(await get())).equals(ANSWER)).toBe(true);
    await expect(buffer(unread)).rejects.toThrow('aborted');
  });

  test('whose later piece fails breaks off, and does not just end', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { get } = await setUp(cleanUp);
    await expect(buffer(await get('/failing'))).rejects.toThrow('aborted');
    expect((await get()).statusCode).toBe(200);
  });
});
