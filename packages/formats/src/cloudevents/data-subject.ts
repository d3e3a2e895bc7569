// Finds the data subject of a CloudEvent: the person whom the event's data is about.
import { getMember, isObject, type Json, memoize, splitWords } from '@annals/record';
import { asTextUnlessRedacted, findFirstText } from '../derive.ts';
import type { DecodingRules } from '../rules.ts';

const MAX_DEPTH = 5;
/** A FHIR reference such as `Patient/p5`. It may be the end of a URL, and may have a version. */
const FHIR_REFERENCE = /(?:^|\/)Patient\/([\w.-]{1,64})(?:\/_history\/[\w.-]+)?$/;

const normaliseKey = memoize((key) => splitWords(key).join(''));

const ID_KEYS = ['id', 'Id', 'ID', '_id', 'uuid'];

function readPatientId(key: string, value: Json | undefined, parent: Json): string | null {
  switch (normaliseKey(key)) {
    case 'patientid':
      return asTextUnlessRedacted(value);
    case 'patient':
      return findFirstText(value, ID_KEYS);
    case 'resourcetype':
      return value === 'Patient' ? findFirstText(parent, ID_KEYS) : null;
    case 'reference':
      return FHIR_REFERENCE.exec(asTextUnlessRedacted(value) ?? '')?.[1] ?? null;
    default:
      return null;
  }
}

/**
 * Searches the data breadth-first, and returns the id of the patient who is named nearest to the top. Returns `null` if
 * several patients are named at that depth, because the event is then not about a single person.
 */
function findPatient(data: Json): string | null {
  let level = [data];
  for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
    let found: string | null = null;
    const next: Json[] = [];
    for (const parent of level) {
      for (const object of Array.isArray(parent) ? parent : [parent]) {
        if (!isObject(object)) continue;
        for (const key of Object.keys(object)) {
          const value = object[key];
          const patient = readPatientId(key, value, object);
          if (found !== null && patient !== null && patient !== found) return null;
          found ??= patient;
          if (typeof value === 'object' && value !== null) next.push(value);
        }
      }
    }
    if (found !== null) return found;
    level = next;
  }
  return null;
}

export function findDataSubject(data: Json, paths: DecodingRules['dataSubjectPaths']): string | null {
  for (const path of paths) {
    const found = asTextUnlessRedacted(path.reduce<Json | undefined>(getMember, data));
    if (found !== null) return found;
  }
  return findPatient(data);
}
