export const OUTBOX_TABLE = 'audit_outbox';

/**
 * The `entry` column is `text` and not `jsonb`, because `jsonb` refuses a NUL character, which would abort the
 * publisher's transaction.
 */
export const CREATE_OUTBOX_SQL = `CREATE TABLE ${OUTBOX_TABLE} (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, entry text NOT NULL, created_at timestamptz NOT NULL DEFAULT now())`;
