import { createRules, type Rules } from '@annals/formats';
import type { Settings } from '@annals/runtime';

export function rulesOf(settings: Settings): Rules {
  return createRules({
    keys: { add: settings.ANNALS_REDACT_KEYS ?? [], exempt: settings.ANNALS_REDACT_EXEMPT_KEYS ?? [] },
    dataSubjectPaths: settings.ANNALS_DATA_SUBJECT_PATHS ?? [],
    maxPayloadBytes: settings.ANNALS_MAX_PAYLOAD_BYTES,
  });
}
