import { CREATE_OUTBOX_SQL, MIB, OUTBOX_TABLE } from '@annals/record';
import { getErrorCode, type Settings } from '@annals/runtime';
import { MOVABLE_BYTES, outagesOf, outboxTableOf } from '@annals/store/outbox';

export interface Trouble {
  what: string;
  fix: string;
}

const SERVER = "The outbox's Postgres";
const outageOf = outagesOf(SERVER, 'ANNALS_OUTBOX_URL');

const SEARCH_PATH_REFUSED: Trouble = {
  what: `${SERVER} refuses the search_path in ANNALS_OUTBOX_URL, as PgBouncer does`,
  fix: 'Take it out of the URL, and name the schema in ANNALS_OUTBOX_SCHEMA',
};

function troublesByCode(settings: Settings): Record<string, Trouble> {
  const { ANNALS_OUTBOX_SCHEMA: schema } = settings;
  const table = outboxTableOf(settings);
  const create = CREATE_OUTBOX_SQL.replace(OUTBOX_TABLE, table);
  const misshapen = {
    what: `A column of ${table} is missing or has another type`,
    fix: `Make it as this would: ${create}`,
  };
  const usage = schema ? `, and USAGE ON SCHEMA "${schema}",` : '';
  return {
    '42P01': { what: `${SERVER} has no table ${table}`, fix: `Create it: ${create}` },
    '42703': misshapen,
    '42883': misshapen,
    '42501': {
      what: `Annals lacks a permission on ${table}`,
      fix: `GRANT SELECT, UPDATE, DELETE ON ${table}${usage} to the user in ANNALS_OUTBOX_URL`,
    },
    '25006': { what: `${SERVER} is read-only`, fix: 'Point ANNALS_OUTBOX_URL at the primary' },
  };
}

export function filtered(settings: Settings): Trouble {
  const table = outboxTableOf(settings);
  return {
    what: `Row-level security applies to ${table}, so entries may be hidden from Annals`,
    fix: `ALTER TABLE ${table} DISABLE ROW LEVEL SECURITY, or give Annals' user BYPASSRLS`,
  };
}

export const immovable = (id: string): Trouble => ({
  what: `Entry ${id} of ${OUTBOX_TABLE} is over ${MOVABLE_BYTES / MIB} MiB, too large even for a dead letter, and stays there`,
  fix: 'Shorten it, or save it elsewhere and delete it',
});

export function troubleOf(error: unknown, settings: Settings): Trouble | undefined {
  const code = getErrorCode(error) ?? '';
  // PgBouncer has this one code for all of its refusals, so only its sentence tells them apart.
  if (code === '08P01' && String(error).includes('search_path')) return SEARCH_PATH_REFUSED;
  return troublesByCode(settings)[code];
}

export function explain(error: unknown, settings: Settings): string {
  const trouble = troubleOf(error, settings);
  return trouble ? `${trouble.what}. ${trouble.fix}` : outageOf(error).message;
}
