import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ReadScheduler } from './read-scheduler.ts';

/**
 * A read is named by its party, its kind and a number, as in `a:page1`. `request` and `finish` resolve with the names of
 * the reads that are running afterwards.
 */
function setUp(slots) {
  const scheduler = new ReadScheduler(slots);
  const held = new Map();
  const listRunning = () => yieldToEventLoop().then(() => [...held.keys()].join(' '));
  function acquire(name, { signal = new AbortController().signal, isContinued = false } = {}) {
    const [, party, kind] = /(\w):(page|count)/.exec(name);
    return scheduler.acquire({ party, kind, isContinued }, signal).then((slot) => held.set(name, slot));
  }
  return {
    acquire,
    request(names) {
      for (const name of names.split(' ')) acquire(name);
      return listRunning();
    },
    finish(name) {
      held.get(name)[Symbol.dispose]();
      held.delete(name);
      return listRunning();
    },
  };
}

test("one party's reads leave a slot free for another party", async () => {
  const { request } = setUp(4);
  expect(await request('a:page1 a:page2 a:page3 a:page4')).toBe('a:page1 a:page2 a:page3');
  expect(await request('b:count1 c:page1')).toBe('a:page1 a:page2 a:page3 b:count1');
});

test("a page waits neither behind its own party's counts nor behind everyone's", async () => {
  expect(await setUp(4).request('a:count1 a:count2 a:count3 a:page1')).toBe('a:count1 a:count2 a:page1');
  expect(await setUp(4).request('a:count1 b:count1 c:count1 d:count1 e:page1')).toBe(
    'a:count1 b:count1 c:count1 e:page1',
  );
});

test.each([1, 2])('with a concurrency of %i, a page still runs beside a count', async (slots) => {
  expect(await setUp(slots).request('a:count1 a:count2 a:page1 a:page2')).toBe('a:count1 a:page1');
});

test('a free slot goes to the party with the fewest reads running', async () => {
  const { request, finish } = setUp(4);
  await request('a:page1 a:page2 a:page3 a:page4 b:page1 b:page2');
  expect(await finish('a:page1')).toBe('a:page2 a:page3 b:page1 b:page2');
});

test('a long queue runs one read at a time while another party is active, and three once that party is idle', async () => {
  const { request, finish } = setUp(4);
  await request(Array.from({ length: 200 }, (_, at) => `a:page${at}`).join(' '));
  await request('b:page1');
  for (const name of ['b:page1', 'a:page0', 'a:page1']) await finish(name);
  expect(await finish('a:page2')).toBe('a:page3');
  for (let at = 3; at < 110; at++) await finish(`a:page${at}`);
  expect(await finish('a:page110')).toBe('a:page111 a:page112 a:page113');
});

test('parties are served round-robin, however many reads each has waiting', async () => {
  const { request, finish } = setUp(1);
  const order = [await request('a:page1 a:page2 a:page3 a:page4 b:page1 b:page2 c:page1')];
  while (order.length < 7) order.push(await finish(order.at(-1)));
  expect(order.join(' ')).toBe('a:page1 a:page2 b:page1 c:page1 a:page3 b:page2 a:page4');
});

test("a party's pages do not starve its counts", async () => {
  const { request, finish } = setUp(4);
  await request('a:page1 a:page2 a:page3 a:page4 a:count1');
  expect(await finish('a:page1')).toBe('a:page2 a:page3 a:count1');
});

test('a continued read goes first in its queue, and a read whose client has disconnected is dropped', async () => {
  const { request, acquire, finish } = setUp(1);
  await request('a:page1 a:page2');
  acquire('a:page3', { isContinued: true });
  const disconnect = new AbortController();
  const cancelled = acquire('a:page4', { isContinued: true, signal: disconnect.signal });
  disconnect.abort(new Error('gone'));
  await expect(cancelled).rejects.toThrow('gone');
  expect([await finish('a:page1'), await finish('a:page3')]).toEqual(['a:page3', 'a:page2']);
});
