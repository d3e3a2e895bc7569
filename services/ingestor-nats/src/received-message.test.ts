import { expect, test } from 'vitest';
import { NatsReceivedMessage } from './received-message.ts';

test.each([
  '$JS.ACK.orders.annals.3.77.80.1798354042123456789.5',
  '$JS.ACK.hub.ACC.orders.annals.3.77.80.1798354042123456789.5',
  '$JS.ACK._.ACC.orders.annals.3.77.80.1798354042123456789.5.x7Gq',
  '$JS.ACK._.ACC.orders.annals.3.77.80.1798354042123456789.5.123',
])("the reply subject %s gives the message's position, attempts and time", (reply) => {
  const { position, attempts, message } = new NatsReceivedMessage({ subject: 'orders.new', _msg: { hdr: -1 } }, reply);
  expect([position, attempts, message.brokerTime]).toEqual(['orders:77', 3, 1798354042123]);
});
