// A label is a text that says what a `value` is. For example, if an entity's id is `smtp.password`, then the entity's
// `value` is a secret. This file builds redaction tests from an event's labels.
import type { Json, JsonObject, Redactor, SecretTest } from '@annals/record';

interface Labels {
  resourceId?: string | null | undefined;
  subject?: string | null | undefined;
  context?: JsonObject | null | undefined;
  entities?: readonly { id: string; context: JsonObject | null | undefined }[] | undefined;
}

/**
 * Creates the test for values that all of an event's rows share, such as the payload. The id or the context of any
 * entity may mark such a value as a secret.
 */
export function createEntitiesLabelTest(
  { resourceId, subject, context, entities = [] }: Labels,
  redactor: Redactor,
): SecretTest {
  return redactor.createLabelTest([
    resourceId,
    subject,
    context,
    ...entities.flatMap((entity) => [entity.id, entity.context]),
  ]);
}

/**
 * In a table such as `secrets` or `api_keys`, the column `value` is a secret. Plain `tokens` and `cards` are left out,
 * because such tables too often hold products.
 */
const SECRET_RESOURCE = /(?:secret|password|credential|api_?key|(?:access|refresh|api|auth)_?token)s?$/i;

/**
 * Creates the test for the values of one row in a publisher's table. The table's name (`resource`) or any of the labels
 * may mark a value as a secret.
 */
export function createRowLabelTest(
  resource: string | null,
  labels: (Json | undefined)[],
  redactor: Redactor,
): SecretTest {
  return redactor.createLabelTest(resource !== null && SECRET_RESOURCE.test(resource) ? [resource, ...labels] : labels);
}
