import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from './turns.ts';

/** A read is named by its party, its kind and a number, as in `a:page1`. */
function setUp(atOnce) {
  const turns = new Turns(atOnce);
  const held = new Map();
  const running = () => nextTurn().then(() => [...held.keys()].join(' '));
  function take(name, { signal = new AbortController().signal, isContinued = false } = {}) {
    const [, party, kind] = /(\w):(page|count)/.exec(name);
    return turns.take({ party, kind, isContinued }, signal).then((turn) => held.set(name, turn));
  }
  return {
    take,
    ask(names) {
      for (const name of names.split(' ')) take(name);
      return running();
    },
    end(name) {
      held.get(name)[Symbol.dispose]();
      held.delete(name);
      return running();
    },
  };
}

test("one party's reads leave a turn free for another's", async () => {
  const { ask } = setUp(4);
  expect(await ask('a:page1 a:page2 a:page3 a:page4')).toBe('a:page1 a:page2 a:page3');
  expect(await ask('b:count1 c:page1')).toBe('a:page1 a:page2 a:page3 b:count1');
});

test("a page waits neither behind its own party's counts nor behind everyone's", async () => {
  expect(await setUp(4).ask('a:count1 a:count2 a:count3 a:page1')).toBe('a:count1 a:count2 a:page1');
  expect(await setUp(4).ask('a:count1 b:count1 c:count1 d:count1 e:page1')).toBe('a:count1 b:count1 c:count1 e:page1');
});

test.each([1, 2])('with %i at once, a page still runs beside a count', async (atOnce) => {
  expect(await setUp(atOnce).ask('a:count1 a:count2 a:page1 a:page2')).toBe('a:count1 a:page1');
});

test('a free turn goes to the party with the fewest reads running', async () => {
  const { ask, end } = setUp(4);
  await ask('a:page1 a:page2 a:page3 a:page4 b:page1 b:page2');
  expect(await end('a:page1')).toBe('a:page2 a:page3 b:page1 b:page2');
});

test('a long line runs one read at a time while another party is present, and three again later', async () => {
  const { ask, end } = setUp(4);
  await ask(Array.from({ length: 200 }, (_, at) => `a:page${at}`).join(' '));
  await ask('b:page1');
  for (const name of ['b:page1', 'a:page0', 'a:page1']) await end(name);
  expect(await end('a:page2')).toBe('a:page3');
  for (let at = 3; at < 110; at++) await end(`a:page${at}`);
  expect(await end('a:page110')).toBe('a:page111 a:page112 a:page113');
});

test('parties take turns, however many reads each has waiting', async () => {
  const { ask, end } = setUp(1);
  const order = [await ask('a:page1 a:page2 a:page3 a:page4 b:page1 b:page2 c:page1')];
  while (order.length < 7) order.push(await end(order.at(-1)));
  expect(order.join(' ')).toBe('a:page1 a:page2 b:page1 c:page1 a:page3 b:page2 a:page4');
});

test("a party's pages do not starve its counts", async () => {
  const { ask, end } = setUp(4);
  await ask('a:page1 a:page2 a:page3 a:page4 a:count1');
  expect(await end('a:page1')).toBe('a:page2 a:page3 a:count1');
});

test('a read that goes on is next in its line, and one whose caller left is dropped', async () => {
  const { ask, take, end } = setUp(1);
  await ask('a:page1 a:page2');
  take('a:page3', { isContinued: true });
  const leaving = new AbortController();
  const left = take('a:page4', { isContinued: true, signal: leaving.signal });
  leaving.abort(new Error('gone'));
  await expect(left).rejects.toThrow('gone');
  expect([await end('a:page1'), await end('a:page3')]).toEqual(['a:page3', 'a:page2']);
});
