// Every setting, once. `docs/reference/settings.md` is written from this file by `npm run docs`.
import { z } from 'zod';
import { SCOPES } from '../scopes.ts';
import { LEDGER_SETTINGS } from './ledger.ts';
import {
  fileWith,
  flag,
  integer,
  listOf,
  matching,
  named,
  oneOf,
  optional,
  preset,
  type Setting,
  text,
  token,
  url,
} from './types.ts';

const DATABASE = /^[A-Za-z_][\w-]*$/;

/** The database that a ClickHouse URL names, in its path or as `?database=`. */
export function databaseOf(clickHouseUrl: URL): string {
  return clickHouseUrl.searchParams.get('database') || clickHouseUrl.pathname.replace(/^\/|\/$/g, '') || 'annals';
}

const clickHouseUrl = url('http', 'https').pipe(
  z.string().refine((value) => DATABASE.test(databaseOf(new URL(value))), {
    error: 'must name a database of letters, digits, _ and -, or none',
  }),
);
const clickHouseNode = url('http', 'https').pipe(
  z.string().regex(/^\w+:\/\/[^/?#@]+\/?$/, 'must give each node with no credentials and no database'),
);
const natsServer = z
  .string()
  .transform((value) => (value.includes('://') ? value : `nats://${value}`))
  .pipe(url('nats', 'tls'));
const natsSubject = matching(/^(?:(?:[^\s.*>]+|\*)\.)*(?:[^\s.*>]+|\*|>)$/, 'NATS subjects, such as orders.>');
const kafkaBroker = matching(/^(?:[\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i, 'a list of host:port');
const keyName = matching(/\p{L}/u, 'a list of key names');

const payloadStore = url('s3', 'http', 'https').pipe(
  z.string().regex(/^s3:\/\/[\w.-]+(\/[^{}]*)?$|^https?:\/\/[^/?#{}\\]+[/?][^#]*\{id\}/, {
    error: 'must give each store as s3://bucket, or as a URL with {id} in its path or query',
  }),
);
const scopes = z
  .string()
  .transform((value) => value.split(/[\s+]+/))
  .pipe(z.array(z.enum(SCOPES, `must give each role some of ${SCOPES.join(', ')}, with spaces between`)));
const certificates = fileWith(/^-----BEGIN CERTIFICATE-----/m, 'a PEM certificate');
const privateKey = fileWith(/^-----BEGIN (RSA |EC )?PRIVATE KEY-----/m, 'a PEM private key with no passphrase');

export const TLS_PEERS = ['CLICKHOUSE', 'POSTGRES', 'NATS', 'KAFKA', 'OUTBOX'] as const;

export type TlsPeer = (typeof TLS_PEERS)[number];

function tlsFiles<Peer extends TlsPeer>(
  peer: Peer,
  name: string,
): Record<`ANNALS_${Peer}_TLS_${'CA' | 'CERT' | 'KEY'}_FILE`, Setting<string | undefined>> {
  return {
    [`ANNALS_${peer}_TLS_CA_FILE`]: optional(certificates, "Node's", `The authorities that may vouch for ${name}.`),
    [`ANNALS_${peer}_TLS_CERT_FILE`]: optional(certificates, 'none', `A client certificate to show to ${name}.`),
    [`ANNALS_${peer}_TLS_KEY_FILE`]: optional(privateKey, 'none', "That certificate's key."),
  } as ReturnType<typeof tlsFiles<Peer>>;
}

export const SECTIONS = {
  Process: {
    ANNALS_HOST: preset(text, '127.0.0.1', 'The address that this process listens on.'),
    ANNALS_PORT: preset(integer(0, 65_535), '8080', 'Its port. `0` takes a free one, which the log names.'),
    ANNALS_DATA_DIR: preset(
      text,
      '.annals',
      'The folder for the embedded stores, generated secrets, export files and the last checkpoint.',
    ),
    ANNALS_ADMIN_TOKEN: optional(
      token,
      'generated',
      'A token with every scope. If unset, it is made once and kept in `admin-token` in the data folder.',
    ),
    ANNALS_LOG_LEVEL: preset(
      oneOf('debug', 'info', 'warn', 'error', 'silent'),
      'info',
      '`debug`, `info`, `warn`, `error` or `silent`.',
    ),
    ANNALS_SHUTDOWN_SECONDS: preset(
      integer(1, 3600),
      '20',
      'How long a stop may take. What is not stored by half of it goes back to its bus.',
    ),
  },
  Stores: {
    ANNALS_CLICKHOUSE_URL: optional(
      clickHouseUrl,
      'embedded',
      "ClickHouse's HTTP interface, as `http://user:password@host:8123/database`. The database is `annals` unless named.",
    ),
    ANNALS_CLICKHOUSE_CLUSTER: optional(
      matching(/^[\w.-]+$/, 'letters, digits, _, . and -'),
      'one server',
      'A [cluster](../guides/cluster.md) in `remote_servers`, over whose shards the rows are spread.',
    ),
    ANNALS_CLICKHOUSE_NODES: optional(
      listOf(clickHouseNode),
      'none',
      "Each of that cluster's servers, as `http://host:8123`. They get the credentials of `ANNALS_CLICKHOUSE_URL`.",
    ),
    ANNALS_CLICKHOUSE_REPLICATED: preset(
      flag,
      'false',
      "Makes that cluster's tables replicated, and has inserts wait for a quorum.",
    ),
    ...tlsFiles('CLICKHOUSE', 'ClickHouse, at an `https://` URL'),
    ANNALS_POSTGRES_URL: optional(
      url('postgres', 'postgresql'),
      'embedded',
      'As `postgres://user:password@host:5432/database`, with `?sslmode=verify-full` for TLS. Annals keeps to the schema `annals`.',
    ),
    ...tlsFiles('POSTGRES', 'Postgres'),
    ANNALS_STORAGE_URL: optional(
      url('http', 'https'),
      'same process',
      'Where a process without the `storage` role finds one that has it.',
    ),
    ANNALS_STORAGE_TOKEN: optional(
      token,
      'none',
      'The secret that other roles show to `storage`. Set it on both sides: without it, storage serves only its own process.',
    ),
  },
  'Ledger, retention and erasure': LEDGER_SETTINGS,
  Access: {
    ANNALS_JWKS_URL: optional(
      url('http', 'https'),
      'off',
      'Where the keys are that sign the JWTs which Annals accepts.',
    ),
    ANNALS_JWT_ISSUER: optional(text, 'none', "What a JWT's `iss` must be."),
    ANNALS_JWT_AUDIENCE: optional(text, 'none', 'What its `aud` must name.'),
    ANNALS_JWT_ROLE_CLAIM: preset(
      text,
      'role',
      "The claim that holds a user's roles. It may be a path, such as `realm_access.roles`.",
    ),
    ANNALS_JWT_ROLES: optional(
      named(scopes),
      'none',
      'The scopes of each role: `auditor=audit:view audit:export,admin=audit:admin`.',
    ),
    ANNALS_JWT_TENANT_CLAIM: optional(
      text,
      'none',
      'The claim that binds a JWT to a tenant. With JWTs, set this, `ANNALS_JWT_UNBOUND_ROLES` or both.',
    ),
    ANNALS_JWT_UNBOUND_ROLES: optional(
      listOf(text),
      'none',
      'The roles that may read every tenant. A JWT with neither such a role nor that claim is refused.',
    ),
    ANNALS_RATE_LIMIT_PER_MINUTE: optional(
      integer(1, 100_000_000),
      'off',
      'How many requests one token may make of one process.',
    ),
  },
  'Reads and exports': {
    ANNALS_QUERY_SECONDS: preset(
      integer(1, 600),
      '30',
      "How long one of a read's queries may run. An export's have no limit.",
    ),
    ANNALS_QUERY_MEGABYTES: preset(integer(64, 1_000_000), '1024', 'How much memory one may take in ClickHouse.'),
    ANNALS_QUERY_CONCURRENCY: preset(
      integer(1, 1000),
      '4',
      'How many reads a process runs at once. The others wait their turn. One tenant may use all but one.',
    ),
    ANNALS_EXPORT_URL: optional(
      matching(/^s3:\/\/[\w.-]+(\/.*)?$/, 'an S3 address, such as s3://bucket/folder'),
      'the data folder',
      'Where export files go, as `s3://bucket/folder`. Set it if `query` runs on more than one machine.',
    ),
    ANNALS_EXPORT_HOURS: preset(integer(1, 87_600), '168', 'How long an export file is kept.'),
  },
  Records: {
    ANNALS_REDACT_KEYS: optional(listOf(keyName), 'none', 'More keys to redact, such as `salary,nationalId`.'),
    ANNALS_REDACT_EXEMPT_KEYS: optional(listOf(keyName), 'none', 'Keys never to redact, such as `pageToken`.'),
    ANNALS_DATA_SUBJECT_PATHS: optional(
      listOf(matching(/^[^.]+(\.[^.]+)*$/, 'dotted paths, such as member.id')),
      'none',
      "More places in a CloudEvent's `data` that name the person it is about, such as `member.id`.",
    ),
    ANNALS_MAX_PAYLOAD_BYTES: preset(
      integer(256, 8_388_608),
      '8192',
      'Past this size, a `native` payload becomes a marker, and a bulk event keeps its payload on its first row only.',
    ),
    GEOIP_DB_PATH: optional(
      text,
      'off',
      'A MaxMind City database (`.mmdb`), from which storage gives each row its `geo`. A replaced file is picked up.',
    ),
  },
  NATS: {
    ANNALS_NATS_URL: optional(
      listOf(natsServer),
      'off',
      'One server or several, as `nats://host:4222`, or `tls://` to insist on TLS. It may hold `user:password@` or `token@`.',
    ),
    ANNALS_NATS_CREDS_FILE: optional(
      fileWith(/^\s*SU[A-Z2-7]{56}\s*$/m, "a NATS user's credentials or NKey seed"),
      'none',
      'A `.creds` file, or a file that holds only an NKey seed.',
    ),
    ...tlsFiles('NATS', 'NATS'),
    ANNALS_NATS_DOMAIN: optional(
      matching(/^[^\s.*>]+$/, 'a JetStream domain, with no space, dot or wildcard'),
      "the server's own",
      "The JetStream domain that holds the streams, such as a hub's when Annals connects to a leaf node.",
    ),
    ANNALS_NATS_SUBJECTS: preset(
      listOf(natsSubject),
      'com.ghasi-ehr.>,ghasi.config-resolver.>',
      'Every stream that holds such subjects is read from its start.',
    ),
    ANNALS_NATS_CONSUMER: preset(
      matching(/^[\w-]{1,64}$/, 'up to 64 letters, digits, _ and -'),
      'annals',
      'How the names of the durable consumers begin. Processes with the same one share the work.',
    ),
    ANNALS_NATS_ACK_WAIT_SECONDS: preset(
      integer(1, 3600),
      '30',
      'How long NATS waits on a process that has died before it gives its messages to another.',
    ),
  },
  "Annals' own events": {
    ANNALS_EVENT_PREFIX: preset(
      matching(/^[^\s.*>]+(\.[^\s.*>]+)*$/, 'a NATS subject with no wildcard'),
      'com.ghasi-ehr',
      'How their subjects begin: alerts go to `<prefix>.audit.dlq.alert`.',
    ),
    ANNALS_EVENT_SOURCE: preset(
      matching(/^.{1,1024}$/, 'up to 1,024 characters'),
      'ghasi-ehr/audit-service',
      'Their CloudEvents `source`.',
    ),
    ANNALS_NATS_CREATE_STREAM: preset(
      flag,
      'false',
      "Makes the stream `ANNALS`, which keeps them 7 years, for the subjects that no stream takes. Streams can't overlap, so it would block a later one for `<prefix>.>`.",
    ),
  },
  Kafka: {
    ANNALS_KAFKA_BROKERS: optional(listOf(kafkaBroker), 'off', 'Bootstrap brokers, as `host:9092`.'),
    ANNALS_KAFKA_TOPICS: preset(
      listOf(matching(/^[\w.-]{1,249}$/, 'Kafka topic names')),
      'EntityAudited',
      'Each is read from its start.',
    ),
    ANNALS_KAFKA_GROUP: preset(text, 'annals', 'The consumer group. Processes with the same one share the work.'),
    ANNALS_KAFKA_TLS: preset(flag, 'false', 'Connects with TLS. Any of the three files below implies it.'),
    ...tlsFiles('KAFKA', 'Kafka'),
    ANNALS_KAFKA_SASL_MECHANISM: optional(
      oneOf('plain', 'scram-sha-256', 'scram-sha-512'),
      'none',
      '`PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`.',
    ),
    ANNALS_KAFKA_SASL_USERNAME: optional(text, 'none', 'The SASL user.'),
    ANNALS_KAFKA_SASL_PASSWORD: optional(text, 'none', "That user's password."),
  },
  SQS: {
    ANNALS_SQS_ENABLED: preset(
      flag,
      'false',
      'Reads the queue `audi-audit_log_command`, and creates it if it is missing.',
    ),
    ANNALS_SQS_POLLERS: preset(integer(1, 256), '16', 'The most receives that a process has under way at once.'),
    AWS_RESOURCE_PREFIX: optional(
      matching(/^[\w-]{1,57}$/, 'up to 57 letters, digits, _ and -'),
      'none',
      'Makes the queue `<prefix>_audi-audit_log_command`.',
    ),
    AWS_ENDPOINT: optional(
      url('http', 'https'),
      'AWS',
      "Another endpoint, such as an emulator's. Region and credentials come from the AWS SDK's own variables.",
    ),
    ANNALS_PAYLOAD_STORES: optional(
      named(payloadStore),
      'none',
      'Where offloaded messages are, by the name in `payloadRef.store`: `s3=s3://bucket/prefix/,fss=https://fss/files/{id}`. A URL may hold `user:password@`.',
    ),
    ANNALS_PAYLOAD_STORE_TOKENS: optional(
      named(token),
      'none',
      'A bearer token for each HTTP store that needs one: `fss=…`.',
    ),
    ANNALS_PAYLOAD_DEFAULT_STORE: optional(text, 'the first', 'The store of a pointer that names none.'),
  },
  Outbox: {
    ANNALS_OUTBOX_URL: optional(
      url('postgres', 'postgresql'),
      'off',
      "A publisher's Postgres, whose table `audit_outbox` is drained.",
    ),
    ANNALS_OUTBOX_SCHEMA: optional(
      matching(/^[\w-]{1,63}$/, 'up to 63 letters, digits, _ and -'),
      'the search path',
      'The schema that holds that table, in its exact case. `?search_path=app` in the URL works too, but not behind PgBouncer.',
    ),
    ...tlsFiles('OUTBOX', 'that Postgres'),
    ANNALS_OUTBOX_POLL_MS: preset(
      integer(10, 600_000),
      '2000',
      'How long a process that has caught up waits before it looks again.',
    ),
    ANNALS_OUTBOX_CLAIM_SECONDS: preset(
      integer(1, 3600),
      '30',
      'The longest that Annals keeps a transaction open there. A process that freezes loses its entries after twice that.',
    ),
  },
} satisfies Record<string, Record<string, Setting<unknown>>>;

/** Read by clients and by a checkout's scripts, and not by a server. */
export const OTHER_VARIABLES: Record<string, Pick<Setting<unknown>, 'unset' | 'meaning'>> = {
  ANNALS_URL: {
    unset: '`http://127.0.0.1:8080`',
    meaning: 'The server that a [client command](../guides/running.md#commands) calls.',
  },
  ANNALS_TOKEN: { unset: "a local server's admin token", meaning: 'The token that it calls with.' },
  ANNALS_DEMO_DIR: { unset: '`.annals-demo` in the checkout', meaning: 'The data folder of `npm start`.' },
  ANNALS_CACHE_DIR: { unset: '`~/.cache/annals`', meaning: "Where a checkout's scripts install what is missing." },
};
