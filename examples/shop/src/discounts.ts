import { withinTransaction } from '@annals/client';
import type { EventEmitter2 } from 'eventemitter2';
import type postgres from 'postgres';

export interface Discount {
  id: number;
  name: string;
  value: number;
}

/** This function knows nothing about the request. Its event still names the admin, who comes from the audit context. */
export function changeDiscount(
  sql: postgres.Sql,
  events: EventEmitter2,
  id: number,
  value: number,
): Promise<Discount | null> {
  return sql.begin((tx) =>
    withinTransaction(tx, async () => {
      const [before] = await tx<Discount[]>`SELECT * FROM discounts WHERE id = ${id} FOR UPDATE`;
      if (!before) return null;
      await tx`UPDATE discounts SET value = ${value} WHERE id = ${id}`;
      events.emit('discount.updated', {
        discountId: id,
        name: before.name,
        previousValue: before.value,
        newValue: value,
      });
      return { ...before, value };
    }),
  );
}
