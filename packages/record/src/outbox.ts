export const OUTBOX_TABLE = 'audit_outbox';

/** `entry` is text, since `jsonb` refuses a NUL and would abort the publisher's transaction. */
export const CREATE_OUTBOX_SQL = `CREATE TABLE ${OUTBOX_TABLE} (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, entry text NOT NULL, created_at timestamptz NOT NULL DEFAULT now())`;
