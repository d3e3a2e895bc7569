// The background verifier's latest result, as `GET /v1/ledger` gives it.
import type { BackgroundVerification } from '@annals/store';
import { z } from 'zod';
import { time } from '../parameters.ts';

export const verificationSummary = z
  .object({
    status: z
      .enum(['clean', 'findings', 'failed', 'pending', 'off'])
      .describe(
        "Only `clean` says that a whole round found nothing. `failed`: the last round couldn't read the stores. " +
          '`pending`: no round has reported yet. `off`: no running worker verifies, and no findings are on record',
      ),
    findings: z
      .int()
      .nullable()
      .describe("How many, in the whole log. It is null if that isn't known, and for a token bound to a tenant"),
    complete: z.boolean().describe('Whether the round that gave this result reached its end'),
    checkedAt: time.nullable().describe('When the result was recorded'),
  })
  .describe("The background verifier's latest result, from whichever process ran it");

export function summarizeVerification(
  result: BackgroundVerification | null,
  { isEnabled, isTenantBound }: { isEnabled: boolean; isTenantBound: boolean },
): z.infer<typeof verificationSummary> {
  const status = result?.status ?? 'pending';
  const isCounted = result !== null && status !== 'failed';
  return {
    // Turning the verifier off must neither hide findings nor leave an old clean result standing.
    status: isEnabled || status === 'findings' ? status : 'off',
    // All tenants share the ledger, so each may know that it is damaged. The count is about other tenants' rows too.
    findings: isCounted && !isTenantBound ? result.findings : null,
    complete: result?.isComplete ?? false,
    checkedAt: result?.checkedAt.toISOString() ?? null,
  };
}
