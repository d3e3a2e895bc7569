// Tests how the background verifier's result reaches other processes, the API and `annals doctor`.
import {
  Postgres,
  readBackgroundVerification,
  readRoundStartTime,
  recordCompletedRound,
  recordFailedRound,
  recordFindingsSoFar,
} from '@annals/store';
import { eventually, FaultyLink, lacks } from '@annals/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { event, freshLog, store } from './log.fixture.ts';

describe.skipIf(lacks('clickhouse', 'postgres'))("the background verifier's result", () => {
  test('keeps findings until a whole round that began after them finds nothing', async () => {
    await using log = await freshLog();
    const postgres = new Postgres({ url: log.env.ANNALS_POSTGRES_URL });
    onTestFinished(() => postgres.close());
    const result = () => readBackgroundVerification(postgres);
    expect(await result()).toBeNull();

    const earlierStart = await readRoundStartTime(postgres);
    await recordFindingsSoFar(postgres, 2);
    await recordFindingsSoFar(postgres, 1);
    await recordCompletedRound(postgres, 0, earlierStart);
    await recordFailedRound(postgres);
    const found = await result();
    expect(found).toMatchObject({ status: 'findings', findings: 2, isComplete: false });

    const laterStart = await eventually(async () => {
      const now = await readRoundStartTime(postgres);
      expect(now.getTime()).toBeGreaterThan(found.checkedAt.getTime());
      return now;
    });
    await recordCompletedRound(postgres, 0, laterStart);
    expect(await result()).toMatchObject({ status: 'clean', findings: 0, isComplete: true });
  });

  test('reports an outage and a missing row, and is kept after the verifying process has died', async () => {
    await using log = await freshLog();
    await using link = await FaultyLink.to(log.env.ANNALS_CLICKHOUSE_URL);
    const reader = await log.serve();
    const verification = async (init) => (await reader.request('/v1/ledger', init)).body.verification;
    const until = (expected) => eventually(async () => expect(await verification()).toMatchObject(expected));
    await store(reader, [event('kept'), event('deleted')]);
    await log.untilAtRest();
    expect(await verification()).toEqual({ status: 'pending', findings: null, complete: false, checkedAt: null });

    const verifier = await log.serve({ ANNALS_VERIFY_SECONDS: '1', ANNALS_CLICKHOUSE_URL: link.address });
    await until({ status: 'clean', findings: 0, complete: true, checkedAt: expect.any(String) });
    link.cut();
    await until({ status: 'failed', findings: null, complete: false });
    await log.mutate("audit_events DELETE WHERE event_id = 'deleted'");
    link.mend();
    await until({ status: 'findings', findings: 1 });
    await verifier.kill();

    const { headers } = await reader.key({ scopes: ['audit:view'], tenantId: 'south' });
    expect(await verification({ headers })).toMatchObject({ status: 'findings', findings: null });
    expect(await log.command(['doctor'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /fault +The log has been changed: the background verifier found (at least )?1 problem,/,
      ),
    });
  });
});
