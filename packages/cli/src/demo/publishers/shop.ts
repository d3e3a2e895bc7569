// A shop's back office, which records both its requests and what they did.
import type { SeededRandom } from '../lot.ts';
import { BROWSERS, type Publisher } from './publisher.ts';

const DESKS = ['orders', 'warehouse', 'support'];
const STATUSES = ['placed', 'paid', 'packed', 'shipped', 'delivered'];
const PRODUCTS = ['Linen apron', 'Steel kettle', 'Oak board', 'Salt mill'];

/** An order is placed every 20 minutes, and takes a day for each step. */
const orderOf = (time: string, step: number): number =>
  10_000 + ((Math.floor(Date.parse(time) / 1_200_000) - 72 * step) % 90_000);

type Entry = (eventType: string, fields: object) => object;

/** The entries of one request. */
function request(lot: SeededRandom, occurredAt: string): Entry {
  const desk = lot.of(DESKS);
  const shared = {
    occurredAt,
    tenantId: 'shop',
    producer: 'back-office',
    source: 'admin-portal',
    actorType: 'admin',
    actorId: `${desk}_desk`,
    requestId: `req_${lot.hex(10)}`,
    ip: `203.0.113.${70 + DESKS.indexOf(desk)}`,
    userAgent: BROWSERS[DESKS.indexOf(desk)],
  };
  return (eventType, fields) => ({ eventId: lot.uuid(), eventType, ...shared, ...fields });
}

export const shop: Publisher = {
  channel: 'outbox',
  format: 'native',
  address: 'demo.audit_outbox',
  hourly: 3,
  ordinary(lot, time) {
    const entry = request(lot, time);
    const [step, product] = [lot.below(STATUSES.length - 1), lot.below(PRODUCTS.length)];
    const order = orderOf(time, step);
    const item = { id: `sku_${product}`, name: PRODUCTS[product] };
    const patch = { method: 'PATCH', route: '/orders/:id', path: `/orders/${order}` };
    const moved = { orderId: `${order}`, previousStatus: STATUSES[step], status: STATUSES[step + 1] };
    return lot.of([
      [entry('order.updated', { payload: moved })],
      [entry('order.updated', { payload: moved }), entry('http.patch', { ...patch, statusCode: 200 })],
      [entry('product.updated', { payload: { ...item, previousPrice: 24 + product, price: 27 + product + step } })],
      [entry('stock.adjusted', { payload: { ...item, quantityDelta: -1 - step, reason: 'Damaged' } })],
      [entry('http.patch', { ...patch, statusCode: 403 })],
    ]);
  },
  rare: {
    4(lot, time) {
      const payload = {
        orderId: `${orderOf(time, 4)}`,
        previousStatus: 'delivered',
        status: 'refunded',
        amount: 49,
        cardNumber: '4111111111111111',
      };
      const refund = request(lot, time)('order.refunded', { payload });
      return [refund, { ...refund, payload: { ...payload, amount: 94 } }];
    },
    26: (lot, time) => [
      request(lot, time)('http.delete', { method: 'DELETE', path: `/orders/${orderOf(time, 1)}`, statusCode: 'OK' }),
    ],
  },
};
