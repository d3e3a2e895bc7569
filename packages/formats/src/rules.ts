import { type KeyRules, Redactor } from '@annals/record';

/** The settings that decoding depends on, in the form that the decoders use. */
export interface DecodingRules {
  redactor: Redactor;
  /**
   * The paths in a CloudEvent's `data` that may name the person whom the event is about. Each path is a list of keys.
   */
  dataSubjectPaths: readonly (readonly string[])[];
  maxPayloadBytes: number;
}

export interface DecodingSettings {
  keys?: KeyRules;
  /** Dotted paths, such as `encounter.patient.id`. They are tried after the built-in paths. */
  dataSubjectPaths?: readonly string[];
  maxPayloadBytes?: number;
}

const BUILT_IN_REDACTOR = new Redactor();

export function createRules({
  keys,
  dataSubjectPaths = [],
  maxPayloadBytes = 8192,
}: DecodingSettings = {}): DecodingRules {
  return {
    redactor: keys && keys.add.length + keys.exempt.length > 0 ? new Redactor(keys) : BUILT_IN_REDACTOR,
    dataSubjectPaths: ['patientId', 'patient_id', ...dataSubjectPaths].map((path) =>
      path.replace(/^data\./, '').split('.'),
    ),
    maxPayloadBytes,
  };
}

export const BUILT_IN_RULES: DecodingRules = createRules();
