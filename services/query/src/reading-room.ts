import { hash } from 'node:crypto';
import { canonical, type Filters, fits, type JsonObject, LIMITS, READ_EVENT_TYPE } from '@annals/record';
import { type Call, Outage, type Settings } from '@annals/runtime';
import { checkTenant, LedgerView, recordRead, type Stores, View } from '@annals/store';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { deedOf } from './deeds.ts';
import { soleTenant } from './filters.ts';

const MOST_WAITING = 200;
/** These choose a page of a read, and don't make it another read. */
const PAGING = ['collapse', 'cursor', 'limit', 'offset', 'order', 'start', 'wait'];

/** The one way from a route to the log. Each read is on record, limited to its caller's tenant, and waits its turn. */
export class ReadingRoom {
  readonly #stores: Stores;
  readonly #settings: Settings;
  readonly #turns: LimitFunction;
  /** Spares Postgres the reads that it is known to have on record. */
  readonly #recorded = new LRUCache<string, true>({ max: 10_000 });

  constructor(stores: Stores, settings: Settings) {
    this.#stores = stores;
    this.#settings = settings;
    this.#turns = pLimit(settings.ANNALS_QUERY_CONCURRENCY);
  }

  /** `all` is for leaves and hashes, which have no tenant. `tenantOf` is for a read whose tenant is known only from its result. */
  async read<T>(
    call: Call,
    filters: Filters,
    work: (view: View, all: LedgerView) => Promise<T>,
    tenantOf?: (result: T) => string | null,
  ): Promise<T> {
    const { caller, signal } = call;
    checkTenant(filters, caller.tenantId);
    if (this.#turns.pendingCount >= MOST_WAITING) throw new Outage('Too many reads are waiting their turn');
    if (!tenantOf) await this.record(call, soleTenant(caller.tenantId, filters));
    const limits = {
      seconds: this.#settings.ANNALS_QUERY_SECONDS,
      megabytes: this.#settings.ANNALS_QUERY_MEGABYTES,
      signal,
    };
    const { clickhouse } = this.#stores;
    const result = await this.#turns(() =>
      work(new View(clickhouse, caller.tenantId, limits), new LedgerView(clickhouse, limits)),
    );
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
    const event = deedOf(call, this.#settings, {
      name: 'audit.log.read',
      type: READ_EVENT_TYPE,
      tenantId: about,
      data: read,
    });
    const ttl = await recordRead(this.#stores.postgres, digest, event);
    if (ttl > 0) this.#recorded.set(digest, true, { ttl });
  }
}
