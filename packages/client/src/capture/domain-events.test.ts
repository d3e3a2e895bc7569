import emitters from 'eventemitter2';
import { expect, test } from 'vitest';
import { buildEventEntry, listen } from './domain-events.ts';

test.each([
  [{ value: { from: 1000, to: 1500 } }, { value: 1000 }, { value: 1500 }],
  [{ from: { value: 1000 }, to: { value: 1500 } }, { value: 1000 }, { value: 1500 }],
  [{ from: null, to: { value: 1 } }, null, { value: 1 }],
  // Here `from` and `to` are also the names of the changed fields, as in a booking.
  [
    { from: { from: 9, to: 10 }, to: { from: 11, to: 12 } },
    { from: 9, to: 11 },
    { from: 10, to: 12 },
  ],
])("a payload's diff %j becomes the row's changes", (changes, from, to) => {
  const entry = buildEventEntry('discount.updated', { id: 4, changes, reason: 'sale' }, {});

  expect(entry.changes).toMatchObject({ from, to, reason: 'sale' });
  expect(entry.payload).toEqual({ id: 4, reason: 'sale' });
});

test.each([3, ['a'], {}, { from: 1, to: 2 }, { value: 5 }])('changes of %j stay in the payload', (changes) => {
  expect(buildEventEntry('a.b', { changes }, {})).toMatchObject({ changes: null, payload: { changes } });
});

test('the payload describes the actor only where the context has none', () => {
  const payload = { actorId: 'v-1', actorType: 'vendor', tenantId: 'north' };

  expect(buildEventEntry('a.b', payload, {})).toMatchObject({ actorType: 'vendor', tenantId: 'north' });
  const inRequest = buildEventEntry('a.b', payload, { actor: { id: 'a-1', tenantId: 'south' } });
  expect(inRequest).toMatchObject({ tenantId: 'south' });
  expect(inRequest).not.toHaveProperty('actorType');
});

test('every form of emit reaches the listener, and an unhandled error event is still thrown', async () => {
  const emitter = new emitters.EventEmitter2({ wildcard: true, newListener: true });
  const heard = [];
  const stop = listen(emitter, (...event) => heard.push(event));
  emitter.on('x', () => {});
  emitter.emit(['cart', 'emptied']);
  emitter.emit(Symbol('tick'), 1, 2);
  await emitter.emitAsync('order.placed', { id: 1 });

  expect(heard).toEqual([
    ['cart.emptied', undefined],
    ['tick', [1, 2]],
    ['order.placed', { id: 1 }],
  ]);
  expect(() => emitter.emit('error', new Error('unheard'))).toThrow('unheard');
  emitter.on('error', () => {});
  expect(emitter.emit('error', new Error('heard'))).toBe(true);
  stop();
  expect(emitter.listenersAny()).toEqual([]);
});
