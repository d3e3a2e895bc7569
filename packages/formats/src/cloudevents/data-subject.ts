// Whom a CloudEvent's data is about.
import { isObject, type Json, member, remember, wordsOf } from '@annals/record';
import { firstText, plainText } from '../derive.ts';
import type { Rules } from '../rules.ts';

const MAX_DEPTH = 5;
/** As FHIR writes it: `Patient/p5`, perhaps as the end of a URL or with a version. */
const FHIR_REFERENCE = /(?:^|\/)Patient\/([\w.-]{1,64})(?:\/_history\/[\w.-]+)?$/;

const plainName = remember((key) => wordsOf(key).join(''));

function patientNamedBy(key: string, value: Json | undefined): string | null {
  switch (plainName(key)) {
    case 'patientid':
      return plainText(value);
    case 'patient':
      return firstText(value, ['id', 'Id', 'ID', 'uuid']);
    case 'reference':
      return FHIR_REFERENCE.exec(plainText(value) ?? '')?.[1] ?? null;
    default:
      return null;
  }
}

/** The patient that is named nearest to the top. If several are named at that depth, the event is about no single one. */
function findPatient(data: Json): string | null {
  let level = [data];
  for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
    const found = new Set<string | null>();
    const next: Json[] = [];
    for (const holder of level.flat()) {
      if (!isObject(holder)) continue;
      for (const [key, value] of Object.entries(holder)) {
        found.add(patientNamedBy(key, value));
        if (typeof value === 'object' && value !== null) next.push(value);
      }
    }
    found.delete(null);
    if (found.size > 0) return found.size === 1 ? ([...found][0] ?? null) : null;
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
