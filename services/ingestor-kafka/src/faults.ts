import { describeError } from '@annals/runtime';

/** The innermost error: the client wraps each in one for every retry and every broker. */
function rootOf(error: unknown): unknown {
  const inner =
    error instanceof AggregateError ? error.errors.at(-1) : error instanceof Error ? error.cause : undefined;
  return inner === undefined ? error : rootOf(inner);
}

export function explain(error: unknown): string {
  const root = rootOf(error);
  const code = root instanceof Error && 'apiId' in root ? String(root.apiId) : describeError(root);
  return `Kafka can't be read (${code})`;
}
