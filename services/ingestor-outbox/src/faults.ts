import { CREATE_OUTBOX_SQL, MIB, OUTBOX_TABLE } from '@annals/record';
import { codeOf } from '@annals/runtime';
import { MOVABLE_BYTES, outagesOf } from '@annals/store/outbox';

export interface Trouble {
  what: string;
  fix: string;
}

const SERVER = "The outbox's Postgres";
const outageOf = outagesOf(SERVER, 'ANNALS_OUTBOX_URL');

const MISSHAPEN: Trouble = {
  what: `A column of ${OUTBOX_TABLE} is missing or has another type`,
  fix: `Make it as this would: ${CREATE_OUTBOX_SQL}`,
};

const BY_CODE: Record<string, Trouble> = {
  '42P01': { what: `${SERVER} has no table ${OUTBOX_TABLE}`, fix: `Create it: ${CREATE_OUTBOX_SQL}` },
  '42703': MISSHAPEN,
  '42883': MISSHAPEN,
  '42501': {
    what: `Annals lacks a permission on ${OUTBOX_TABLE}`,
    fix: `GRANT SELECT, UPDATE, DELETE ON ${OUTBOX_TABLE} to the user in ANNALS_OUTBOX_URL`,
  },
  '25006': { what: `${SERVER} is read-only`, fix: 'Point ANNALS_OUTBOX_URL at the primary' },
};

export const FILTERED: Trouble = {
  what: `Row-level security applies to ${OUTBOX_TABLE}, so entries may be hidden from Annals`,
  fix: `ALTER TABLE ${OUTBOX_TABLE} DISABLE ROW LEVEL SECURITY, or give Annals' user BYPASSRLS`,
};

export const immovable = (id: string): Trouble => ({
  what: `Entry ${id} of ${OUTBOX_TABLE} is over ${MOVABLE_BYTES / MIB} MiB, too large even for a dead letter, and stays there`,
  fix: 'Shorten it, or save it elsewhere and delete it',
});

export const troubleOf = (error: unknown): Trouble | undefined => BY_CODE[codeOf(error) ?? ''];

export function explain(error: unknown): string {
  const trouble = troubleOf(error);
  return trouble ? `${trouble.what}. ${trouble.fix}` : outageOf(error).message;
}
