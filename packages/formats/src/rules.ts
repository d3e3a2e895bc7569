import { type KeyRules, Redactor } from '@annals/record';

/** The settings that normalising depends on. */
export interface Rules {
  redactor: Redactor;
  /** Where a CloudEvent's `data` may name the person that it is about, as lists of keys. */
  dataSubjectPaths: readonly (readonly string[])[];
  maxPayloadBytes: number;
}

export interface RuleSettings {
  keys?: KeyRules;
  /** Dotted, such as `encounter.patient.id`. They are tried after the built-in ones. */
  dataSubjectPaths?: readonly string[];
  maxPayloadBytes?: number;
}

const BUILT_IN_REDACTOR = new Redactor();

export function createRules({ keys, dataSubjectPaths = [], maxPayloadBytes = 8192 }: RuleSettings = {}): Rules {
  return {
    redactor: keys && keys.add.length + keys.exempt.length > 0 ? new Redactor(keys) : BUILT_IN_REDACTOR,
    dataSubjectPaths: ['patientId', 'patient_id', ...dataSubjectPaths].map((path) =>
      path.replace(/^data\./, '').split('.'),
    ),
    maxPayloadBytes,
  };
}

export const BUILT_IN_RULES: Rules = createRules();
