// A shop's back office, which records both its requests and what they did.
import type { SeededRandom } from '../seeded-random.ts';
import { BROWSERS, type Publisher } from './publisher.ts';

const DESKS = ['orders', 'warehouse', 'support'];
const STATUSES = ['placed', 'paid', 'packed', 'shipped', 'delivered'];
const PRODUCTS = ['Linen apron', 'Steel kettle', 'Oak board', 'Salt mill'];

/** An order is placed every 20 minutes, and takes a day for each step. */
const computeOrderId = (time: string, step: number): number =>
  10_000 + ((Math.floor(Date.parse(time) / 1_200_000) - 72 * step) % 90_000);

type EntryBuilder = (eventType: string, fields: object) => object;

/** Returns a builder of entries that all belong to one request, and so share its actor and request id. */
function startRequest(random: SeededRandom, occurredAt: string): EntryBuilder {
  const desk = random.pick(DESKS);
  const shared = {
    occurredAt,
    tenantId: 'shop',
    producer: 'back-office',
    source: 'admin-portal',
    actorType: 'admin',
    actorId: `${desk}_desk`,
    requestId: `req_${random.hex(10)}`,
    ip: `203.0.113.${70 + DESKS.indexOf(desk)}`,
    userAgent: BROWSERS[DESKS.indexOf(desk)],
  };
  return (eventType, fields) => ({ eventId: random.uuid(), eventType, ...shared, ...fields });
}

export const shop: Publisher = {
  channel: 'outbox',
  format: 'native',
  address: 'demo.audit_outbox',
  actionsPerHour: 3,
  ordinary(random, time) {
    const buildEntry = startRequest(random, time);
    const [step, product] = [random.below(STATUSES.length - 1), random.below(PRODUCTS.length)];
    const order = computeOrderId(time, step);
    const item = { id: `sku_${product}`, name: PRODUCTS[product] };
    const patch = { method: 'PATCH', route: '/orders/:id', path: `/orders/${order}` };
    const statusChange = { orderId: `${order}`, previousStatus: STATUSES[step], status: STATUSES[step + 1] };
    return random.pick([
      [buildEntry('order.updated', { payload: statusChange })],
      [buildEntry('order.updated', { payload: statusChange }), buildEntry('http.patch', { ...patch, statusCode: 200 })],
      [
        buildEntry('product.updated', {
          payload: { ...item, previousPrice: 24 + product, price: 27 + product + step },
        }),
      ],
      [buildEntry('stock.adjusted', { payload: { ...item, quantityDelta: -1 - step, reason: 'Damaged' } })],
      [buildEntry('http.patch', { ...patch, statusCode: 403 })],
    ]);
  },
  rare: {
    4(random, time) {
      const payload = {
        orderId: `${computeOrderId(time, 4)}`,
        previousStatus: 'delivered',
        status: 'refunded',
        amount: 49,
        cardNumber: '4111111111111111',
      };
      const refund = startRequest(random, time)('order.refunded', { payload });
      return [refund, { ...refund, payload: { ...payload, amount: 94 } }];
    },
    26: (random, time) => [
      startRequest(random, time)('http.delete', {
        method: 'DELETE',
        path: `/orders/${computeOrderId(time, 1)}`,
        statusCode: 'OK',
      }),
    ],
  },
};
