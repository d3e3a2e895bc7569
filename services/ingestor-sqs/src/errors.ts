import { describeError, Outage } from '@annals/runtime';

export const isAccessDenied = (error: unknown): boolean => describeError(error).includes('AccessDenied');

/** SQS passes on a refusal by KMS as `KmsAccessDenied`, or as `KMS.AccessDeniedException`. */
const KMS_DENIAL = /^kms\.?AccessDenied/i;

export function explainSqsError(error: unknown): string {
  if (error instanceof Outage) return error.message;
  if (KMS_DENIAL.test(describeError(error)))
    return `The queue is encrypted, and Annals lacks the permission kms:Decrypt on its key (${describeError(error)})`;
  return `SQS ${isAccessDenied(error) ? 'denied a permission' : "can't be read"} (${describeError(error)})`;
}
