// Puts the background verifier's latest result into words.
import type { ResponseBody } from '../api/types.ts';
import { formatCount } from '../ui/format.ts';
import type { Tone } from '../ui/states.tsx';

export type Verification = ResponseBody<'get', '/v1/ledger'>['verification'];

export interface VerificationReport {
  tone: Tone;
  headline: string;
  detail: string;
  /** The label for the `checkedAt` time, which says what happened then. */
  timeLabel: string;
}

function describeFindings({ findings, complete }: Verification): VerificationReport {
  const common = { tone: 'bad', timeLabel: 'Last reported' } as const;
  if (findings === null) {
    return {
      ...common,
      headline: 'The background verifier found that the log has been changed.',
      detail: "The damage may be in any tenant's rows. Ask whoever runs Annals to run “annals verify”.",
    };
  }
  return {
    ...common,
    headline: `The background verifier found ${complete ? '' : 'at least '}${formatCount(findings, 'problem')}.`,
    detail: "Rows or ledger entries are missing, or aren't as Annals stored them. Run “annals verify” to list them.",
  };
}

/** `isCurrent` is false when the page failed to refresh the result, in which case the server may have a newer one. */
export function describeVerification(verification: Verification, isCurrent: boolean): VerificationReport {
  switch (verification.status) {
    case 'findings':
      return describeFindings(verification);
    case 'clean':
      return {
        tone: isCurrent ? 'good' : 'plain',
        headline: "The background verifier's last round found no problem.",
        detail: 'A change that was made since that round began may not show until the next round.',
        timeLabel: 'Round finished',
      };
    case 'failed':
      return {
        tone: 'warn',
        headline: "The background verifier can't read the stores.",
        detail: 'Its last round was interrupted, so the rows are not verified. “annals doctor” shows why.',
        timeLabel: 'Last tried',
      };
    case 'pending':
      return {
        tone: 'warn',
        headline: 'The log has not been verified yet.',
        detail: "The background verifier hasn't finished its first round. To check now, run “annals verify”.",
        timeLabel: '',
      };
    case 'off':
      return {
        tone: 'warn',
        headline: 'Background verification is turned off.',
        detail: 'No worker is running, or ANNALS_VERIFY_SECONDS is 0, so Annals would not notice a changed row.',
        timeLabel: verification.complete ? 'Last round, which found no problem' : 'Last round, which was interrupted',
      };
  }
}
