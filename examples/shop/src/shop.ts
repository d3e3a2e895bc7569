import { fastifyAudit } from '@annals/client/fastify';
import emitters from 'eventemitter2';
import Fastify, { type FastifyInstance } from 'fastify';
import type postgres from 'postgres';
import { changeDiscount } from './discounts.ts';

interface User {
  id: string;
  email: string;
  role: 'admin' | 'customer';
}

declare module 'fastify' {
  interface FastifyRequest {
    user: User | undefined;
  }
}

const AMOUNT = { type: 'integer', minimum: 0, maximum: 1_000_000 };
const TEXT = { type: 'string', pattern: '^[^\\u0000]{1,200}$' };
const objectSchema = (properties: object): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});

export async function createShop(sql: postgres.Sql): Promise<FastifyInstance> {
  const app = Fastify();
  const events = new emitters.EventEmitter2();
  await app.register(fastifyAudit, { outbox: sql, events, producer: 'shop', trustedProxies: ['loopback'] });

  // The plugin takes the actor from `request.user`.
  app.decorateRequest('user');
  app.addHook('onRequest', async (request, reply) => {
    const token = request.headers.authorization?.replace(/^Bearer /, '') ?? '';
    [request.user] = await sql<User[]>`SELECT id, email, role FROM sessions WHERE token = ${token}`;
    if (!request.user) return reply.code(401).send({ message: 'Sign in first' });
    const isForAdmins = request.routeOptions.url?.startsWith('/admin/');
    return isForAdmins && request.user.role !== 'admin' ? reply.code(403).send({ message: 'Admins only' }) : undefined;
  });

  // This route emits a domain event, which becomes the request's only row.
  app.patch<{ Params: { id: number }; Body: { value: number } }>(
    '/admin/discounts/:id',
    { schema: { params: objectSchema({ id: AMOUNT }), body: objectSchema({ value: AMOUNT }) } },
    async ({ params, body }, reply) =>
      (await changeDiscount(sql, events, params.id, body.value)) ??
      reply.code(404).send({ message: 'No such discount' }),
  );

  // This route emits no event, so the plugin records the request as an `http.put` row.
  app.put<{ Body: { key: string; value: string } }>(
    '/admin/settings',
    { schema: { body: objectSchema({ key: TEXT, value: TEXT }) } },
    async ({ body: { key, value } }) => {
      await sql`INSERT INTO settings VALUES (${key}, ${value}) ON CONFLICT (key) DO UPDATE SET value = excluded.value`;
      return { key };
    },
  );

  // This route appends an entry itself, which commits together with the order.
  app.post<{ Body: { item: string } }>(
    '/store/orders',
    { schema: { body: objectSchema({ item: TEXT }) } },
    ({ body, user }) =>
      sql.begin(async (tx) => {
        const [order] =
          await tx`INSERT INTO orders (customer_id, item) VALUES (${user?.id ?? ''}, ${body.item}) RETURNING id, item`;
        await app.audit.append({ eventType: 'order.created', payload: order }, tx);
        return order;
      }),
  );
  return app;
}
