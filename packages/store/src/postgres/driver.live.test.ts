import { freshDatabase, lacks } from '@annals/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { claimArrivalTimes } from './arrival-times.ts';
import { Postgres } from './connection.ts';

test.skipIf(lacks('postgres'))(
  'a timestamp is read back unchanged from a database with a day-first DateStyle',
  async () => {
    const { name, url, sql } = await freshDatabase();
    await sql.unsafe(`ALTER DATABASE ${name} SET DateStyle = 'SQL, DMY'`);
    await sql.end();
    const postgres = new Postgres({ url });
    onTestFinished(() => postgres.close());

    const [id, time] = ['7'.repeat(32), new Date('2026-03-04T05:06:07.089Z')];
    expect(await claimArrivalTimes(postgres, [id], time)).toEqual(new Map([[id, time.getTime()]]));
  },
);
