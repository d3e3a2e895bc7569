import { BUILT_IN_RULES, normalise } from '@annals/formats';
import { type Format, Rejected } from '@annals/record';

/** The message's bytes, once Annals' own decoder has taken them. Otherwise it throws what the dead letter would say. */
export function checked(format: Format, text: string): Buffer {
  const body = Buffer.from(text);
  const { rejection } = normalise(format, { body }, BUILT_IN_RULES);
  if (rejection) throw new Rejected(rejection.reason, rejection.message);
  return body;
}
