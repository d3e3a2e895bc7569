// Finds the data subject of a CloudEvent: the person whom the event's data is about.
import { isObject, type Json, member, remember, wordsOf } from '@annals/record';
import { firstText, plainText } from '../derive.ts';
import type { Rules } from '../rules.ts';

const MAX_DEPTH = 5;
/** A FHIR reference such as `Patient/p5`. It may be the end of a URL, and may have a version. */
const FHIR_REFERENCE = /(?:^|\/)Patient\/([\w.-]{1,64})(?:\/_history\/[\w.-]+)?$/;

const plainName = remember((key) => wordsOf(key).join(''));

const ID_KEYS = ['id', 'Id', 'ID', '_id', 'uuid'];

function patientNamedBy(key: string, value: Json | undefined, holder: Json): string | null {
  switch (plainName(key)) {
    case 'patientid':
      return plainText(value);
    case 'patient':
      return firstText(value, ID_KEYS);
    case 'resourcetype':
      return value === 'Patient' ? firstText(holder, ID_KEYS) : null;
    case 'reference':
      return FHIR_REFERENCE.exec(plainText(value) ?? '')?.[1] ?? null;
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
    for (const holder of level) {
      for (const object of Array.isArray(holder) ? holder : [holder]) {
        if (!isObject(object)) continue;
        for (const key of Object.keys(object)) {
          const value = object[key];
          const patient = patientNamedBy(key, value, object);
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

export function findDataSubject(data: Json, paths: Rules['dataSubjectPaths']): string | null {
  for (const path of paths) {
    const found = plainText(path.reduce<Json | undefined>(member, data));
    if (found !== null) return found;
  }
  return findPatient(data);
}
