// An entity's id or context can say that its `value` is a secret, as the setting `smtp.password` does.
import type { Json, JsonObject, Redactor, SecretTest } from '@annals/record';

interface Labels {
  resourceId?: string | null | undefined;
  subject?: string | null | undefined;
  context?: JsonObject | null | undefined;
  entities?: readonly { id: string; context: JsonObject | null | undefined }[] | undefined;
}

/** The test for values that all of an event's rows share. The id or the context of any of its entities may name them. */
export function labelledByEntities(
  { resourceId, subject, context, entities = [] }: Labels,
  redactor: Redactor,
): SecretTest {
  return redactor.labelledBy([resourceId, subject, context, ...entities.flatMap((one) => [one.id, one.context])]);
}

/** In a table such as `secrets` or `api_keys`, the column `value` is a secret. Tokens and cards are too often products. */
const SECRET_RESOURCE = /(?:secret|password|credential|api_?key|(?:access|refresh|api|auth)_?token)s?$/i;

/** The test for the values of one row of a table, which the table's name or one of these labels may name. */
export function labelledByRow(resource: string | null, labels: (Json | undefined)[], redactor: Redactor): SecretTest {
  return redactor.labelledBy(resource !== null && SECRET_RESOURCE.test(resource) ? [resource, ...labels] : labels);
}
