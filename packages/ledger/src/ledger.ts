import { randomBytes } from 'node:crypto';
import type { OwnEvent } from '@annals/own-events';
import { CLOUDEVENTS_MONTHS, DEFAULT_MONTHS, keepsAllOf, type Policy } from '@annals/record';
import { Outage, pause, type Settings } from '@annals/runtime';
import {
  type Head,
  LedgerView,
  LockedLedger,
  lastTurn,
  type Rules,
  readDecrees,
  type Stores,
  sealingOf,
} from '@annals/store';
import {
  type Checkpoint,
  type Decree,
  type Deed,
  hashLeaf,
  type LedgerKey,
  openCheckpoint,
  readCheckpoint,
  Unproven,
} from '@annals/tlog';
import { type Link, linkOf, Standing } from './standing.ts';

const LOOK_EVERY_MS = 100;
/** Longer than a dead writer's lease. */
const SEALING_PATIENCE_MS = 30_000;

export const WRONG_KEY =
  "ANNALS_LEDGER_KEY doesn't hold this log's key. Every process that reaches the stores needs the same one, from that setting or from ledger-key in a shared data folder";
export const TAMPERED = 'The ledger has been changed outside Annals. Run `annals verify`';
const HEADLESS =
  'The ledger is empty and has no head. Unless a restore is running, one broke off or Postgres was changed outside Annals. Restore into new databases';

/** This process's keys, the one to use next first. It is asked again after each decree, since a rotation may have added one. */
export type Keyring = () => Promise<LedgerKey[]>;

/** A standing that has been checked, with its key, and the head as it was then. */
export interface Footing {
  standing: Standing;
  key: LedgerKey;
  head: Head;
}

export interface Motion {
  deed: Deed;
  id?: string;
  /** An erasure's keyed row ids. */
  list?: Buffer;
  /** The rows that record it. */
  events?: OwnEvent[];
}

/** The decreed retention beside this process's settings. */
interface Weighed {
  decreed: readonly Policy[];
  inForce: readonly Policy[];
  isShorter: boolean;
}

/** 32 hex digits of a version 7 UUID, so that ids sort by time. */
export function newId(): string {
  const random = randomBytes(9).toString('hex');
  return `${Date.now().toString(16).padStart(12, '0')}7${random.slice(0, 3)}8${random.slice(3)}`;
}

export const newOrigin = (): string => `annals/${newId()}`;

/** Adds a decree after the last one. */
export async function enact(locked: LockedLedger, key: LedgerKey, motion: Motion): Promise<Decree> {
  const { deed, id = newId(), list, events = [] } = motion;
  const decree: Decree = { ...deed, id, at: Date.now(), previous: locked.head.tip };
  const text = JSON.stringify(decree);
  await locked.add({ id, state: 'decree', text, mac: key.mac(text), list });
  await locked.change({ tip: hashLeaf(text) });
  await locked.record(events);
  return decree;
}

/** The last signed tree, or `null` before the first. */
export function signedTree({ standing, head }: Pick<Footing, 'standing' | 'head'>): Checkpoint | null {
  try {
    return head.checkpoint === null ? null : openCheckpoint(head.checkpoint, [standing.verifierKey]);
  } catch (error) {
    throw error instanceof Unproven ? new Outage(TAMPERED) : error;
  }
}

/** One process's hold on the ledger. */
export class Ledger {
  readonly stores: Stores;
  readonly keyring: Keyring;
  readonly settings: Settings;
  /** The retention that this process's settings ask for. */
  readonly configured: Policy;
  #links: Link[] = [];
  #footing: Footing | null = null;
  #reading: Promise<unknown> = Promise.resolve();
  #hasProposed = false;
  #weighed: Weighed | null = null;

  constructor(stores: Stores, keyring: Keyring, settings: Settings) {
    this.stores = stores;
    this.keyring = keyring;
    this.settings = settings;
    this.configured = {
      months: settings.ANNALS_RETENTION_MONTHS ?? DEFAULT_MONTHS,
      cloudEventsMonths: settings.ANNALS_RETENTION_MONTHS ?? CLOUDEVENTS_MONTHS,
      rules: settings.ANNALS_RETENTION_RULES ?? [],
    };
  }

  /** As it was last read. Whatever is done on it must be checked against the head, under the ledger's lock. */
  async known(): Promise<Footing> {
    return this.#footing ?? this.current();
  }

  /** As it is now. The first process to ask begins the log. */
  async current(): Promise<Footing> {
    for (;;) {
      const { standing, key, head } = await this.inspect();
      if (this.#links.length === 0 && head.tip === null) {
        await this.#begin();
        continue;
      }
      const last = standing.links.get(standing.tip ?? '')?.stored;
      const isStranger = standing.tip !== head.tip && this.#links.some(({ hash }) => hash === head.tip);
      const footing = key && last && key.vouchesFor(last) && standing.isUnbroken && standing.tip === head.tip;
      this.#footing = footing ? { standing, key, head } : null;
      if (this.#footing) return this.#footing;
      const isRewound = standing.links.has(head.tip ?? '');
      throw new Outage(isStranger && !isRewound ? WRONG_KEY : TAMPERED);
    }
  }

  /** Reads whatever is there, and judges nothing. Calls take turns, so none goes back in time. */
  inspect(): Promise<{ standing: Standing; key: LedgerKey | undefined; head: Head; links: Link[] }> {
    const reading = this.#reading.then(async () => {
      let { head, decrees } = await readDecrees(this.stores.postgres, this.#links.at(-1)?.stored.turn ?? 0);
      if (this.#footing?.standing.tip === head.tip) return { ...this.#footing, head, links: this.#links };
      const keys = await this.keyring();
      let links = [...this.#links, ...decrees.flatMap(linkOf)];
      let standing = Standing.vouchedBy(keys, links);
      if (this.#links.length > 0 && (standing.tip !== head.tip || !standing.isUnbroken)) {
        ({ head, decrees } = await readDecrees(this.stores.postgres, 0));
        links = decrees.flatMap(linkOf);
        standing = Standing.vouchedBy(keys, links);
      }
      this.#links = links;
      return { standing, key: keys.find(({ publicKey }) => publicKey === standing.publicKey), head, links };
    });
    this.#reading = reading.catch(() => {});
    return reading;
  }

  /** Does `work` under the ledger's lock, unless there has been a decree since this footing. */
  async unlessMoved<T>({ standing }: Footing, work: (locked: LockedLedger) => Promise<T>): Promise<T | undefined> {
    return LockedLedger.hold(this.stores.postgres, async (locked) =>
      locked.head.tip === standing.tip ? work(locked) : undefined,
    );
  }

  /** Decrees what `move` makes of the log as it is at that moment, if anything. It may be asked more than once. */
  async decree(move: (footing: Footing) => Motion | null): Promise<Decree | null> {
    for (;;) {
      const footing = await this.current();
      const motion = move(footing);
      if (!motion) return null;
      const decree = await this.unlessMoved(footing, async (locked) =>
        locked.head.sweep === footing.head.sweep ? enact(locked, footing.key, motion) : undefined,
      );
      if (decree) return decree;
    }
  }

  /** Puts this process's retention in force beside what is, once. That can only keep rows longer. */
  async propose(): Promise<void> {
    if (this.#hasProposed) return;
    await this.decree(({ standing }) => {
      const policies = this.policiesIn(standing);
      return policies === standing.policies ? null : { deed: { kind: 'retention', policies: [...policies], by: null } };
    });
    this.#hasProposed = true;
  }

  /** A row is kept for as long as any of these says. */
  policiesIn(standing: Standing): readonly Policy[] {
    return this.#weigh(standing).inForce;
  }

  /** Whether the settings keep some row for less long than what is in force does. */
  awaitsConfirmation(standing: Standing): boolean {
    return this.#weigh(standing).isShorter;
  }

  rulesIn(standing: Standing): Rules {
    return {
      policies: this.policiesIn(standing),
      holds: standing.activeHolds.map(({ filters }) => filters),
      ownSource: this.settings.ANNALS_EVENT_SOURCE,
    };
  }

  /** Resolves when a signed tree covers every entry so far. By then, each batch that was pending has ended. */
  async untilSealed(signal: AbortSignal): Promise<void> {
    const { postgres } = this.stores;
    const deadline = performance.now() + SEALING_PATIENCE_MS;
    const turn = await lastTurn(postgres);
    for (let needed: number | null = null; performance.now() < deadline; await pause(LOOK_EVERY_MS, signal)) {
      signal.throwIfAborted();
      const { checkpoint, size } = await sealingOf(postgres, turn);
      needed ??= size;
      if (needed !== null && checkpoint && readCheckpoint(checkpoint).size >= needed) return;
    }
    throw new Outage("The ledger isn't being sealed. See /readyz of a storage process");
  }

  /** For work that has no limit on time. */
  view(signal: AbortSignal): LedgerView {
    const megabytes = this.settings.ANNALS_QUERY_MEGABYTES;
    return new LedgerView(this.stores.clickhouse, { seconds: null, megabytes, signal, unlogged: true });
  }

  /** Every write asks, and comparing many rules is slow. */
  #weigh({ policies: decreed }: Standing): Weighed {
    if (this.#weighed?.decreed === decreed) return this.#weighed;
    const longer = decreed.filter((policy) => !keepsAllOf(this.configured, policy));
    const isCovered = decreed.some((policy) => keepsAllOf(policy, this.configured));
    const inForce = isCovered ? decreed : [...longer, this.configured];
    this.#weighed = { decreed, inForce, isShorter: longer.length > 0 };
    return this.#weighed;
  }

  async #begin(): Promise<void> {
    const [key] = await this.keyring();
    if (!key) throw new Outage(WRONG_KEY);
    const keys = { publicKey: key.publicKey, erasureKey: key.lock(randomBytes(32)) };
    const isThere = await LockedLedger.hold(this.stores.postgres, async (locked) => {
      if (locked.exists && locked.head.tip === null)
        await enact(locked, key, { deed: { kind: 'origin', origin: newOrigin(), kept: null, reason: null, ...keys } });
      return locked.exists;
    });
    if (!isThere) throw new Outage(HEADLESS);
  }
}
