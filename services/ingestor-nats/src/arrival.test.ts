import { expect, test } from 'vitest';
import { NatsArrival } from './arrival.ts';

test.each([
  '$JS.ACK.orders.annals.3.77.80.1798354042123456789.5',
  '$JS.ACK.hub.ACC.orders.annals.3.77.80.1798354042123456789.5',
  '$JS.ACK._.ACC.orders.annals.3.77.80.1798354042123456789.5.x7Gq',
  '$JS.ACK._.ACC.orders.annals.3.77.80.1798354042123456789.5.123',
])('%s tells where its message stands', (reply) => {
  const { position, attempts, message } = new NatsArrival({ subject: 'orders.new', _msg: { hdr: -1 } }, reply);
  expect([position, attempts, message.brokerTime]).toEqual(['orders:77', 3, 1798354042123]);
});
