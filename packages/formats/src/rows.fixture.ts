import { FACT_KINDS, type Facts, type Format, fanOutRows, hashFacts, type RawMessage, toUuid } from '@annals/record';
import { normalise } from './normalise.ts';
import { BUILT_IN_RULES, type DecodingRules } from './rules.ts';

type Envelope = Omit<RawMessage, 'body'>;

const buildMessage = (body: unknown, envelope: Envelope): RawMessage => ({
  body: body instanceof Uint8Array ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)),
  ...envelope,
});

/** Decodes a message into its rows, with their JSON facts parsed. Throws if the message is rejected. */
export function decodeRows(
  format: Format,
  body: unknown,
  envelope: Envelope = {},
  rules: DecodingRules = BUILT_IN_RULES,
): Record<string, unknown>[] {
  const { records, rejection } = normalise(format, buildMessage(body, envelope), rules);
  if (rejection) throw new Error(`${rejection.reason}: ${rejection.message}`);
  return records
    .flatMap((record) => [...fanOutRows(record, record.facts.occurredAt ?? 0)])
    .map(({ id, facts }) => {
      const parsed = Object.entries(facts).map(([name, value]) => [
        name,
        FACT_KINDS[name as keyof Facts] === 'json' ? JSON.parse(String(value)) : value,
      ]);
      return { id: toUuid(id), fingerprint: hashFacts(facts), ...Object.fromEntries(parsed) };
    });
}

/** Decodes a message and returns its rejection as `reason: message`, or `null` if the message is accepted. */
export function findRejection(format: Format, body: unknown, envelope: Envelope = {}): string | null {
  const { rejection } = normalise(format, buildMessage(body, envelope), BUILT_IN_RULES);
  return rejection && `${rejection.reason}: ${rejection.message}`;
}
