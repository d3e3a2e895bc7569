import type { Migration } from '../migration.ts';

export const MIGRATIONS: Migration[] = [
  {
    name: 'dead letters and arrival times',
    statements: [
      `CREATE TABLE annals.dead_letters (
        id uuid PRIMARY KEY,
        channel text NOT NULL,
        address text NOT NULL,
        position text NOT NULL,
        format text NOT NULL,
        reason text NOT NULL,
        message text NOT NULL,
        attempts integer NOT NULL,
        failed_at timestamptz(3) NOT NULL DEFAULT now(),
        status text NOT NULL DEFAULT 'open',
        -- These two are the only place where Annals keeps what isn't redacted.
        raw bytea,
        -- The headers, subject and broker's time, as JSON. It is text because jsonb refuses NUL.
        envelope text
      )`,
      `CREATE TABLE annals.arrival_times (
        row_id uuid PRIMARY KEY,
        arrived_at timestamptz(3) NOT NULL
      )`,
      'CREATE INDEX ON annals.arrival_times (arrived_at)',
    ],
  },
];
