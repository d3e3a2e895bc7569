import { BUILT_IN_RULES, normalise } from '@annals/formats';
import { type Format, Rejected } from '@annals/record';

/**
 * Runs the message through Annals' own decoder, and returns its bytes. If Annals would quarantine the message, this
 * throws `Rejected` with the reason that the dead letter would have.
 */
export function checkMessage(format: Format, text: string): Buffer {
  const body = Buffer.from(text);
  const { rejection } = normalise(format, { body }, BUILT_IN_RULES);
  if (rejection) throw new Rejected(rejection.reason, rejection.message);
  return body;
}
