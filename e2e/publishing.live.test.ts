import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Annals, freshDatabase, freshStores, lacks, minutesAgo } from '@annals/testkit';
import { expect, test } from 'vitest';

const PAGE = readFileSync(join(import.meta.dirname, '../docs/publishing.md'), 'utf8');
const blocksOf = (language) =>
  Array.from(PAGE.matchAll(RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs')), ([, code]) => code);

test.skipIf(lacks('clickhouse', 'postgres'))(
  'the SQL and each message in the guide to publishing give their rows',
  async () => {
    await using stores = await freshStores();
    await using cleanUp = new AsyncDisposableStack();
    const { url, sql } = cleanUp.adopt(await freshDatabase(), (database) => database.sql.end());
    await sql`CREATE TABLE discounts (id integer, value integer)`;
    for (const statements of blocksOf('sql')) await sql.unsafe(statements);
    await using annals = await Annals.ready({ ...stores.env, ANNALS_OUTBOX_URL: url });
    const messages = blocksOf('json').map((json) => json.replace('2026-09-10T09:30:00Z', minutesAgo(5)));
    for (const format of ['cloudevents', 'entity-audited', 'audi'])
      await annals.post(`/v1/ingest/${format}`, messages.shift());

    expect((await annals.untilEvents(5)).map((row) => `${row.eventType} ${row.resourceId}`).sort()).toEqual([
      'PATIENT_RECORD_READ p-5',
      'courses.updated 310',
      'discount.updated 1',
      'terms.deleted 4',
      'terms.deleted 5',
    ]);
  },
);
