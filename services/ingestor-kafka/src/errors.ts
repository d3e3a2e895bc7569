import { describeError } from '@annals/runtime';

/** Finds the innermost error. The client wraps an error once for every retry and every broker. */
function findRootCause(error: unknown): unknown {
  const inner =
    error instanceof AggregateError ? error.errors.at(-1) : error instanceof Error ? error.cause : undefined;
  return inner === undefined ? error : findRootCause(inner);
}

const EXPLANATIONS_BY_CODE: Record<string, string> = {
  SASL_AUTHENTICATION_FAILED: 'refused ANNALS_KAFKA_SASL_USERNAME or its password',
  UNSUPPORTED_SASL_MECHANISM: 'does not offer ANNALS_KAFKA_SASL_MECHANISM',
  ILLEGAL_SASL_STATE: 'takes no SASL on this port',
  TOPIC_AUTHORIZATION_FAILED: 'denied a permission on a topic in ANNALS_KAFKA_TOPICS',
  GROUP_AUTHORIZATION_FAILED: 'denied the permission to read as ANNALS_KAFKA_GROUP',
};

export function explainKafkaError(error: unknown): string {
  const root = findRootCause(error);
  const code = root instanceof Error && 'apiId' in root ? String(root.apiId) : describeError(root);
  return `Kafka ${EXPLANATIONS_BY_CODE[code] ?? "can't be read"} (${code})`;
}
