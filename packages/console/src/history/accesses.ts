// Turns the log's rows about one person into the lines and the totals of an access report.
import type { Row } from '../api/types.ts';
import { buildSentence, describeActor, hasFailed } from '../event/sentence.ts';

/** One line of the report. */
export interface Access extends Row {
  /** Whether the publisher has since sent the event again with different facts. */
  isSuperseded: boolean;
  /** The other timestamps with which the publisher sent the same access. */
  otherTimes: string[];
}

export interface AccessLog {
  /** Reads a page of the person's rows, oldest first. An event that was sent with two timestamps is listed at both. */
  readPage(cursor: string | null): Promise<{ data: Row[]; nextCursor: string | null }>;
  /** Reads every version of a row. Among versions with the same timestamp, the newest comes first. */
  readVersions(id: string): Promise<Row[]>;
}

export interface ReportData {
  lines: Access[];
  /** Whether there are more events than the report holds. */
  isTruncated: boolean;
}

/** Email addresses match in any letter case, as they do in the API's filters. Other ids match exactly. */
const normaliseId = (id: string): string => (/^[^@\s]+@[^@\s]+$/.test(id) ? id.toLowerCase() : id);

/** Serialises everything that a line shows except its time. Versions that serialise alike share a line. */
const serialiseContent = (row: Row): string =>
  JSON.stringify([row.actorId, buildSentence(row), row.purpose, row.recipient, hasFailed(row)]);

/**
 * Builds the lines of one event. `listed` has the event's row for each timestamp at which it is listed, and `versions`
 * has all of its known versions.
 */
function buildEventLines(listed: readonly Row[], versions: readonly Row[], person: string): Access[] {
  // A correction may move the time in either direction, so the report treats the version that arrived last as current.
  const newestFirst = versions.toSorted((a, b) => Date.parse(b.receivedAt) - Date.parse(a.receivedAt));
  // A row is listed if any of its versions is about the person, although the newest may be about someone else.
  const relevant = newestFirst.filter(
    ({ occurredAt, dataSubjectId }) =>
      listed.some((row) => row.occurredAt === occurredAt) && normaliseId(dataSubjectId ?? '') === normaliseId(person),
  );
  const lines = new Map<string, Access>();
  for (const version of relevant) {
    const content = serialiseContent(version);
    const line = lines.get(content);
    if (!line) lines.set(content, { ...version, isSuperseded: version !== newestFirst[0], otherTimes: [] });
    else if (![line.occurredAt, ...line.otherTimes].includes(version.occurredAt))
      line.otherTimes.push(version.occurredAt);
  }
  return [...lines.values()];
}

async function listEvents(
  log: AccessLog,
  maxEvents: number,
): Promise<{ events: Map<string, Row[]>; isTruncated: boolean }> {
  const events = new Map<string, Row[]>();
  let cursor: string | null = null;
  do {
    const page = await log.readPage(cursor);
    for (const row of page.data) {
      if (!events.has(row.id) && events.size === maxEvents) return { events, isTruncated: true };
      events.set(row.id, [row, ...(events.get(row.id) ?? [])]);
    }
    cursor = page.nextCursor;
  } while (cursor);
  return { events, isTruncated: false };
}

/** An event counts once towards `mostEvents`, however many versions it has. */
export async function readReport(log: AccessLog, person: string, maxEvents: number): Promise<ReportData> {
  const { events, isTruncated } = await listEvents(log, maxEvents);
  const lines: Access[] = [];
  for (const [id, listed] of events) {
    const versions = listed.some(({ revisionCount }) => revisionCount > 0) ? await log.readVersions(id) : listed;
    lines.push(...buildEventLines(listed, versions, person));
  }
  return { lines: lines.sort((a, b) => Date.parse(a.occurredAt) - Date.parse(b.occurredAt)), isTruncated };
}

/** Actors are told apart by their id within their tenant, since several may share an email and one may have several. */
function countActors(rows: readonly Row[]): number {
  const toActorKey = ({ tenantId }: Row, name: string): string => JSON.stringify([tenantId, normaliseId(name)]);
  const emailsWithId = new Set(
    rows.flatMap((row) => (row.actorId && row.actorEmail ? toActorKey(row, row.actorEmail) : [])),
  );
  const actors = rows.flatMap((row) => {
    if (row.actorId) return toActorKey(row, row.actorId);
    const name = toActorKey(row, describeActor(row));
    // A row that has only an email adds no actor if another row gives an id for that email.
    return emailsWithId.has(name) ? [] : name;
  });
  return new Set(actors).size;
}

const countEvents = (rows: readonly Row[]): number => new Set(rows.map(({ id }) => id)).size;

export const computeTotals = (lines: readonly Row[]): { events: number; actors: number; disclosures: number } => ({
  events: countEvents(lines),
  actors: countActors(lines),
  disclosures: countEvents(lines.filter((line) => line.recipient !== null && !hasFailed(line))),
});
