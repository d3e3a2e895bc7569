import { lacks } from '@annals/testkit';
import { expect, test } from 'vitest';
import { runChaos } from './run.ts';

test.skipIf(lacks('nats', 'kafka', 'sqs', 'clickhouse', 'postgres'))(
  'a short run of faults loses and doubles nothing',
  { timeout: 480_000 },
  async () => {
    const outcome = await runChaos({ messages: 6000, faults: 8, seed: 48 }, () => {});

    expect(outcome).toMatchObject({ confirmed: 6000, lost: [], doubled: [], wronglyQuarantined: [], invented: [] });
    expect(outcome.findings).toEqual([]);
    expect(outcome.intact).toBeGreaterThanOrEqual(outcome.rows);
    expect(outcome.alerts.lost).toBeUndefined();
  },
);
