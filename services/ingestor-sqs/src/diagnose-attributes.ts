// The checks that `annals doctor` runs on a queue's attributes.
import { describeDuration, type Finding, ok, risk, SAFE_RETENTION_HOURS } from '@annals/runtime';
import type { QueueAttributeName } from '@aws-sdk/client-sqs';
import { MAX_HIDDEN_MS } from './queue.ts';

/** Each restart or crash uses up one receive of every message that the process had received and not stored. */
const SAFE_RECEIVE_COUNT = 10;
/** The largest message that a queue can be set to take, and the largest that the publisher kit sends. */
const MAX_MESSAGE_BYTES = 2 ** 20;
/** The policy of this key lets every reader of the account's queues use it, so Annals needs no extra permission. */
const AWS_MANAGED_KEY = 'alias/aws/sqs';

function diagnoseRedriveLimit(name: string, receives: number): Finding {
  const limit = `Queue ${name} has a redrive limit of ${receives}`;
  const waiting = `SQS hides a message for ${describeDuration(MAX_HIDDEN_MS)} at most, so a message that Annals holds through an outage reaches the limit after ${describeDuration(receives * MAX_HIDDEN_MS)}`;
  if (receives >= SAFE_RECEIVE_COUNT) return ok(`${limit}. ${waiting}`);
  return risk(
    `${limit}, so a few restarts in an outage move good messages off it. ${waiting}`,
    `Raise maxReceiveCount to ${SAFE_RECEIVE_COUNT} or more, or remove the redrive policy: Annals keeps its own dead letters`,
  );
}

export function diagnoseAttributes(name: string, attributes: Partial<Record<QueueAttributeName, string>>): Finding[] {
  const receives = Number(JSON.parse(attributes.RedrivePolicy || '{}').maxReceiveCount);
  const retentionMs = Number(attributes.MessageRetentionPeriod) * 1000;
  const largestBytes = Number(attributes.MaximumMessageSize);
  const key = attributes.KmsMasterKeyId || AWS_MANAGED_KEY;
  return [
    receives > 0 && diagnoseRedriveLimit(name, receives),
    retentionMs < SAFE_RETENTION_HOURS * 3_600_000 &&
      risk(
        `Queue ${name} keeps messages only ${describeDuration(retentionMs)}, and drops them silently`,
        'Raise MessageRetentionPeriod to 14 days',
      ),
    largestBytes < MAX_MESSAGE_BYTES &&
      risk(
        `Queue ${name} refuses a message of over ${largestBytes} bytes, and the publisher kit sends up to 1 MiB`,
        `Raise MaximumMessageSize to ${MAX_MESSAGE_BYTES}`,
      ),
    key !== AWS_MANAGED_KEY &&
      risk(
        `Queue ${name} is encrypted with the KMS key ${key}, so Annals needs kms:Decrypt on that key. Only a receive would test that, and doctor makes none`,
        "Check that Annals' role has it. Without it, the ingestor's /readyz names kms:Decrypt once a message waits",
      ),
  ].filter((finding) => finding !== false);
}
