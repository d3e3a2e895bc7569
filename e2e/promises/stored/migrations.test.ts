// A store that has run a migration never runs it again, so a change to a released one would only reach new stores.
import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { TableLayout } from '../../../packages/store/src/clickhouse/layout.ts';
import { buildMigrations } from '../../../packages/store/src/clickhouse/migrations.ts';
import { MIGRATIONS } from '../../../packages/store/src/postgres/migrations.ts';

const cluster = { name: 'c', nodes: [], isReplicated: true };

test.each([
  [
    'ClickHouse',
    buildMigrations(new TableLayout('annals')),
    ['a96b206466b5f1e54392819ca19dd0ca', 'e3f0066dfebf0fa7afdffd452edce8e8'],
  ],
  [
    'a ClickHouse cluster',
    buildMigrations(new TableLayout('annals', cluster)),
    ['7731f580bf116704af73dcdba061f2c4', 'c692afb779f3b3722abdfbc210d8582c'],
  ],
  [
    'Postgres',
    MIGRATIONS,
    ['ccbaea5880a1e5aeea56951ed20dedbc', '688bf7f764c1d9814531c6ea5c51c815', '1f6463119e475296b717fdff5c450d5c'],
  ],
])('the released migrations of %s have the SQL that they were released with', (_, all, released) => {
  const hashes = all.map(({ statements }) => hash('sha256', statements.join(';')).slice(0, 32));
  expect(hashes.slice(0, released.length)).toEqual(released);
});
