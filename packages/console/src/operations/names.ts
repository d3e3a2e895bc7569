import type { DeadLetter } from '../api/types.ts';

export const CHANNELS: Record<DeadLetter['channel'], string> = {
  nats: 'NATS',
  kafka: 'Kafka',
  sqs: 'SQS',
  outbox: 'Outbox',
  http: 'HTTP',
  annals: 'Annals',
};

export const REASONS: Record<DeadLetter['reason'], { label: string; advice: string }> = {
  invalid_message: { label: 'Breaks its format', advice: 'Correct the field and replay it, and tell its publisher.' },
  not_json: { label: 'Not JSON', advice: 'Mend the text and replay it, or discard it if it is no event.' },
  too_large: { label: 'Too large', advice: 'Shorten what is past the limit, or have its publisher split it.' },
  time_out_of_range: {
    label: 'Time out of range',
    advice: 'Correct its time. If it is truly that old, place a hold that covers it, and replay.',
  },
  payload_unavailable: { label: 'Payload missing', advice: 'Restore the object or configure its store, and replay.' },
  store_rejected: {
    label: 'Refused by ClickHouse',
    advice: 'Lift the constraint that refuses it, or what makes it slow, and replay.',
  },
  internal_error: { label: 'A bug in Annals', advice: 'Report it, and replay after the upgrade.' },
};
