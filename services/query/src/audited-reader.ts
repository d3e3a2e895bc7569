import { hash } from 'node:crypto';
import { type Filters, READ_EVENT_TYPE } from '@annals/filter';
import { type Call, getFairShareKey, MemoryNeeded } from '@annals/http';
import { canonical, fits, type JsonObject, LIMITS } from '@annals/record';
import { FairBudget, type Settings } from '@annals/runtime';
import { checkTenant, LedgerView, recordRead, type Stores, View } from '@annals/store';
import { LRUCache } from 'lru-cache';
import { buildAuditEvent } from './deeds.ts';
import { soleTenant } from './filters.ts';
import { PendingReads } from './turns/pending-reads.ts';
import { type ReadKind, type TurnRequest, Turns } from './turns/turns.ts';

/** These choose a page of a read, and don't make it another read. */
const PAGING = ['collapse', 'cursor', 'limit', 'offset', 'order', 'start', 'wait'];

/** `all` is for leaves and hashes, which have no tenant. It begins again if it has to wait for memory, so it must change nothing. */
type Work<T> = (view: View, all: LedgerView) => Promise<T>;

export interface ReadOptions<T> {
  /** A page unless given. */
  kind?: ReadKind;
  /** It goes on with a request that has waited its turn already, so it isn't refused or sent to the back. */
  isContinued?: boolean;
  /** For a read whose tenant is known only from its result. */
  tenantOf?: (result: T) => string | null;
}

/** The one way from a route to the log. Each read is on record, limited to its caller's tenant, and waits its turn. */
export class AuditedReader {
  readonly #stores: Stores;
  readonly #settings: Settings;
  readonly #turns: Turns;
  readonly #pending = new PendingReads();
  /** Each party records one read at a time. The embedded Postgres has one connection, on which everyone would wait for the rest. */
  readonly #recording = new FairBudget({ total: Number.POSITIVE_INFINITY, perParty: 1 });
  /** Spares Postgres the reads that it is known to have on record. */
  readonly #recorded = new LRUCache<string, true>({ max: 10_000 });

  constructor(stores: Stores, settings: Settings) {
    this.#stores = stores;
    this.#settings = settings;
    this.#turns = new Turns(settings.ANNALS_QUERY_CONCURRENCY);
  }

  async read<T>(call: Call, filters: Filters, work: Work<T>, options: ReadOptions<T> = {}): Promise<T> {
    const { kind = 'page', isContinued = false, tenantOf } = options;
    const { caller, signal } = call;
    checkTenant(filters, caller.tenantId);
    const tenantId = soleTenant(caller.tenantId, filters);
    const party = getFairShareKey(caller, tenantId);
    using _pending = isContinued ? null : await this.#pending.admit(party, kind, signal);
    if (!tenantOf) await this.record(call, tenantId);
    const result = await this.#runInTurn(call, { party, kind, isContinued }, work);
    if (tenantOf) await this.record(call, caller.tenantId ?? tenantOf(result));
    return result;
  }

  /** For a job, which has turns of its own and no limit on time. */
  viewFor(tenantId: string | null, signal: AbortSignal): View {
    return new View(this.#stores.clickhouse, tenantId, {
      seconds: null,
      megabytes: this.#settings.ANNALS_QUERY_MEGABYTES,
      signal,
      catchesUp: true,
    });
  }

  /** Nothing is shown unless this has worked. */
  async record(call: Call, tenantId: string | null): Promise<void> {
    const { caller, request, subject } = call;
    const parameters = Object.fromEntries(
      Object.entries(request.query as JsonObject).filter(([name]) => !PAGING.includes(name)),
    );
    const read = { route: request.routeOptions.url ?? '', parameters, ...(subject && { id: subject }) };
    const digest = hash('sha256', canonical([caller.kind, caller.id, caller.tenantId, read]));
    if (this.#recorded.has(digest)) return;
    // A row can't have a longer tenant, so a filter for one must not make the record unstorable.
    const about = tenantId && fits(tenantId, LIMITS.nameCharacters) ? tenantId : null;
    const event = buildAuditEvent(call, this.#settings, {
      name: 'audit.log.read',
      type: READ_EVENT_TYPE,
      tenantId: about,
      data: read,
    });
    using _recording = await this.#recording.take(getFairShareKey(caller, about), 1, call.signal);
    if (this.#recorded.has(digest)) return;
    const ttl = await recordRead(this.#stores.postgres, digest, event);
    if (ttl > 0) this.#recorded.set(digest, true, { ttl });
  }

  /** A read waits for memory without its turn, since slow clients could otherwise hold up reads that need none. */
  async #runInTurn<T>(call: Call, request: TurnRequest, work: Work<T>): Promise<T> {
    const { caller, signal, answer } = call;
    const { clickhouse } = this.#stores;
    const limits = {
      seconds: this.#settings.ANNALS_QUERY_SECONDS,
      megabytes: this.#settings.ANNALS_QUERY_MEGABYTES,
      signal,
    };
    const view = new View(clickhouse, caller.tenantId, limits, (bytes) => answer.reserveOrThrow(bytes));
    for (let { isContinued } = request; ; isContinued = true) {
      try {
        using _turn = await this.#turns.take({ ...request, isContinued }, signal);
        return await work(view, new LedgerView(clickhouse, limits));
      } catch (error) {
        if (!(error instanceof MemoryNeeded)) throw error;
        await answer.reserve(error.bytes);
      }
    }
  }
}
