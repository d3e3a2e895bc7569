import { withinTransaction } from '@annals/client';
import type { EventEmitter2 } from 'eventemitter2';
import type postgres from 'postgres';

export interface Discount {
  id: number;
  name: string;
  value: number;
}

/** It is told nothing of the request, and its event still names the admin. */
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
