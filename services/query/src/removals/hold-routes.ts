import { type Api, type Call, Problem } from '@annals/http';
import { type HoldState, type LedgerParts, type LedgerState, newId, overlaps } from '@annals/ledger';
import { formatMonth, fromUuid, toMonthNumber, toUuid } from '@annals/record';
import { choice, repeated } from '@annals/runtime';
import type { Period } from '@annals/tlog';
import { z } from 'zod';
import { buildAuditEvent } from '../audit-event.ts';
import { bodyFiltersSchema, findSoleTenant, readBodyFilters } from '../filters.ts';
import { shortText, time } from '../parameters.ts';

const HOLD_ACCESS = { needs: 'audit:admin' } as const;
const STATUSES = ['active', 'released'] as const;
/** The number is limited because every active hold adds a condition to each query of retention and erasure. */
const MAX_ACTIVE_HOLDS = 1000;

const hold = z
  .object({
    id: z.uuid(),
    status: z.enum(STATUSES),
    filters: z.record(z.string(), z.unknown()),
    tenantId: z.string().nullable().describe('The one tenant that it is limited to'),
    reason: z.string(),
    placedBy: z.string(),
    placedAt: time,
    releasedBy: z.string().nullable(),
    releasedAt: time.nullable(),
    releaseReason: z.string().nullable(),
    alreadyRemoved: z
      .array(z.object({ cause: z.enum(['expiry', 'erasure']), month: z.string(), rows: z.int().nullable() }))
      .describe(
        'What had gone from its period before it was placed. Which of those rows it would have covered is not known',
      ),
  })
  .meta({ id: 'Hold' });

/**
 * Sums the rows that were removed from the hold's period before it was placed, by cause and month. For an expiry the
 * month is that of the rows, and for an erasure it is the month in which the erasure ran.
 */
function sumEarlierRemovals({ placed }: HoldState, { links, removals }: LedgerState, seesCounts: boolean): object[] {
  const sums = new Map<string, { cause: string; month: string; rows: number }>();
  function count(cause: string, time: number, rows: number, period: Period | undefined): void {
    const month = formatMonth(toMonthNumber(time));
    if (!period || overlaps(period, placed.filters))
      sums.set(cause + month, { cause, month, rows: rows + (sums.get(cause + month)?.rows ?? 0) });
  }
  for (const { entry } of links.values()) {
    if (entry.id === placed.id) break;
    if (entry.kind === 'removal' && entry.cause === 'expiry') count('expiry', entry.from, entry.rows, entry);
    // A hold can't stop an erasure once its `erasure` entry exists, although its `removal` entry comes later.
    if (entry.kind === 'erasure') count('erasure', entry.at, entry.rows, removals.get(entry.sweep));
  }
  return [...sums.values()].map((sum) => (seesCounts ? sum : { ...sum, rows: null }));
}

function summarizeHold(state: HoldState, ledgerState: LedgerState, { caller }: Call): object {
  const { placed, released } = state;
  return {
    id: toUuid(placed.id),
    status: released ? 'released' : 'active',
    filters: placed.given,
    tenantId: findSoleTenant(placed.tenantId, placed.filters),
    reason: placed.reason,
    placedBy: placed.by,
    placedAt: new Date(placed.at),
    releasedBy: released?.by ?? null,
    releasedAt: released && new Date(released.at),
    releaseReason: released?.reason ?? null,
    // The counts cover all tenants, so a token that is bound to a tenant doesn't get them.
    alreadyRemoved: sumEarlierRemovals(state, ledgerState, caller.tenantId === null),
  };
}

/** A tenant's admin can't see a hold that an admin of the whole log placed, because the hold may be about them. */
const isVisible = ({ placed }: HoldState, { caller }: Call): boolean =>
  caller.tenantId === null || caller.tenantId === placed.tenantId;

function findVisibleHold(ledgerState: LedgerState, id: string | null, call: Call): HoldState {
  const state = ledgerState.holds.get(id ?? '');
  if (!state || !isVisible(state, call)) throw new Problem(404, 'No hold has this id');
  return state;
}

export function addHoldRoutes(api: Api, { ledger, eventNames }: Pick<LedgerParts, 'ledger' | 'eventNames'>): void {
  async function readHoldSummary(id: string | null, call: Call): Promise<object> {
    const { state: ledgerState } = await ledger.current();
    return summarizeHold(findVisibleHold(ledgerState, id, call), ledgerState, call);
  }

  api.add({
    ...HOLD_ACCESS,
    method: 'POST',
    path: '/v1/holds',
    summary: 'Place a legal hold',
    description: 'No row that passes its filters expires or is erased until it is released, whenever that row arrives.',
    body: z.object({ filters: bodyFiltersSchema, reason: shortText.describe('The case, or why') }),
    responses: {
      201: { description: 'It is in force', schema: hold },
      409: { description: `There are ${MAX_ACTIVE_HOLDS} active holds already` },
    },
    async handle(call) {
      const { caller, body } = call;
      const { tenantId } = caller;
      const stored = readBodyFilters(call, body.filters);
      const filters = tenantId === null ? stored.filters : { ...stored.filters, tenantId: [tenantId] };
      const [id, given] = [newId(), JSON.parse(stored.given)];
      const event = buildAuditEvent(call, eventNames, {
        name: 'audit.hold.placed',
        tenantId,
        data: { holdId: toUuid(id), filters: given, reason: body.reason },
      });
      await ledger.appendControlEntry(({ state: ledgerState }) => {
        if (ledgerState.activeHolds.length >= MAX_ACTIVE_HOLDS)
          throw new Problem(
            409,
            `There are ${MAX_ACTIVE_HOLDS} active holds already. One hold's filter can list many values`,
          );
        return {
          id,
          change: { kind: 'hold', filters, given, tenantId, reason: body.reason, by: caller.id },
          events: [event],
        };
      });
      return call.reply
        .code(201)
        .header('location', `/v1/holds/${toUuid(id)}`)
        .send(await readHoldSummary(id, call));
    },
  });

  api.add({
    ...HOLD_ACCESS,
    method: 'GET',
    path: '/v1/holds',
    summary: 'List the holds, newest first',
    description: "A token that is bound to a tenant sees those that its tenant's tokens placed.",
    query: z.object({ status: repeated(choice(STATUSES)).optional() }),
    responses: { 200: { description: 'All of them', schema: z.object({ data: z.array(hold) }) } },
    async handle(call) {
      const { state: ledgerState } = await ledger.current();
      const wanted = [...ledgerState.holds.values()].filter(
        (state) =>
          isVisible(state, call) && (call.query.status ?? STATUSES).includes(state.released ? 'released' : 'active'),
      );
      return { data: wanted.reverse().map((state) => summarizeHold(state, ledgerState, call)) };
    },
  });

  api.add({
    ...HOLD_ACCESS,
    method: 'GET',
    path: '/v1/holds/:id',
    summary: 'Get a hold',
    responses: { 200: { description: 'The hold', schema: hold } },
    handle: (call) => readHoldSummary(fromUuid(call.pathParameter), call),
  });

  api.add({
    ...HOLD_ACCESS,
    method: 'DELETE',
    path: '/v1/holds/:id',
    summary: 'Release a hold',
    description: 'It stays on record. What it alone kept goes in the next run of retention.',
    body: z.object({ reason: shortText.optional() }),
    responses: { 200: { description: 'It is released, now or earlier', schema: hold } },
    async handle(call) {
      const id = fromUuid(call.pathParameter);
      const { reason = null } = call.body;
      await ledger.appendControlEntry(({ state: ledgerState }) => {
        const { placed, released } = findVisibleHold(ledgerState, id, call);
        if (released) return null;
        const details = {
          name: 'audit.hold.released',
          tenantId: placed.tenantId,
          data: { holdId: toUuid(placed.id), reason },
        };
        const events = [buildAuditEvent(call, eventNames, details)];
        return { change: { kind: 'release', hold: placed.id, reason, by: call.caller.id }, events };
      });
      return readHoldSummary(id, call);
    },
  });
}
