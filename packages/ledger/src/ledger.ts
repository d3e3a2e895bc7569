import { randomBytes } from 'node:crypto';
import type { OwnEvent } from '@annals/own-events';
import { CLOUDEVENTS_MONTHS, DEFAULT_MONTHS, keepsAllOf, type Policy } from '@annals/record';
import { Outage, pause, type Settings } from '@annals/runtime';
import {
  type LedgerHead,
  LedgerView,
  LockedLedger,
  type Rules,
  readControlEntries,
  readLastUnnumberedSequence,
  readSealProgress,
  type Stores,
} from '@annals/store';
import {
  type Checkpoint,
  type ControlChange,
  type ControlEntry,
  hashLeaf,
  type LedgerKey,
  openCheckpoint,
  readCheckpoint,
  Unproven,
} from '@annals/tlog';
import { type ChainLink, LedgerState, parseLink } from './state.ts';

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

/** A state that has been checked, with its key, and the head as it was then. */
export interface VerifiedState {
  state: LedgerState;
  key: LedgerKey;
  head: LedgerHead;
}

export interface NewControlEntry {
  change: ControlChange;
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
export async function writeControlEntry(
  locked: LockedLedger,
  key: LedgerKey,
  motion: NewControlEntry,
): Promise<ControlEntry> {
  const { change: deed, id = newId(), list, events = [] } = motion;
  const decree: ControlEntry = { ...deed, id, at: Date.now(), previous: locked.head.tip };
  const text = JSON.stringify(decree);
  await locked.add({ id, state: 'decree', text, mac: key.mac(text), list });
  await locked.updateHead({ tip: hashLeaf(text) });
  await locked.recordEvents(events);
  return decree;
}

/** The last signed tree, or `null` before the first. */
export function openSignedTree({ state, head }: Pick<VerifiedState, 'state' | 'head'>): Checkpoint | null {
  try {
    return head.checkpoint === null ? null : openCheckpoint(head.checkpoint, [state.verifierKey]);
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
  #links: ChainLink[] = [];
  #footing: VerifiedState | null = null;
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
  async known(): Promise<VerifiedState> {
    return this.#footing ?? this.current();
  }

  /** As it is now. The first process to ask begins the log. */
  async current(): Promise<VerifiedState> {
    for (;;) {
      const { state, key, head } = await this.inspect();
      if (this.#links.length === 0 && head.tip === null) {
        await this.#begin();
        continue;
      }
      const last = state.links.get(state.tip ?? '')?.stored;
      const isStranger = state.tip !== head.tip && this.#links.some(({ hash }) => hash === head.tip);
      const footing = key && last && key.hasValidMac(last) && state.isUnbroken && state.tip === head.tip;
      this.#footing = footing ? { state, key, head } : null;
      if (this.#footing) return this.#footing;
      const isRewound = state.links.has(head.tip ?? '');
      throw new Outage(isStranger && !isRewound ? WRONG_KEY : TAMPERED);
    }
  }

  /** Reads whatever is there, and judges nothing. Calls take turns, so none goes back in time. */
  inspect(): Promise<{ state: LedgerState; key: LedgerKey | undefined; head: LedgerHead; links: ChainLink[] }> {
    const reading = this.#reading.then(async () => {
      let { head, decrees } = await readControlEntries(this.stores.postgres, this.#links.at(-1)?.stored.turn ?? 0);
      if (this.#footing?.state.tip === head.tip) return { ...this.#footing, head, links: this.#links };
      const keys = await this.keyring();
      let links = [...this.#links, ...decrees.flatMap(parseLink)];
      let state = LedgerState.authenticate(keys, links);
      if (this.#links.length > 0 && (state.tip !== head.tip || !state.isUnbroken)) {
        ({ head, decrees } = await readControlEntries(this.stores.postgres, 0));
        links = decrees.flatMap(parseLink);
        state = LedgerState.authenticate(keys, links);
      }
      this.#links = links;
      return { state, key: keys.find(({ publicKey }) => publicKey === state.publicKey), head, links };
    });
    this.#reading = reading.catch(() => {});
    return reading;
  }

  /** Does `work` under the ledger's lock, unless there has been a decree since this footing. */
  async withLockIfUnchanged<T>(
    { state }: VerifiedState,
    work: (locked: LockedLedger) => Promise<T>,
  ): Promise<T | undefined> {
    return LockedLedger.withLock(this.stores.postgres, async (locked) =>
      locked.head.tip === state.tip ? work(locked) : undefined,
    );
  }

  /** Decrees what `move` makes of the log as it is at that moment, if anything. It may be asked more than once. */
  async appendControlEntry(move: (footing: VerifiedState) => NewControlEntry | null): Promise<ControlEntry | null> {
    for (;;) {
      const footing = await this.current();
      const motion = move(footing);
      if (!motion) return null;
      const decree = await this.withLockIfUnchanged(footing, async (locked) =>
        locked.head.sweep === footing.head.sweep ? writeControlEntry(locked, footing.key, motion) : undefined,
      );
      if (decree) return decree;
    }
  }

  /** Puts this process's retention in force beside what is, once. That can only keep rows longer. */
  async propose(): Promise<void> {
    if (this.#hasProposed) return;
    await this.appendControlEntry(({ state }) => {
      const policies = this.policiesIn(state);
      return policies === state.policies ? null : { change: { kind: 'retention', policies: [...policies], by: null } };
    });
    this.#hasProposed = true;
  }

  /** A row is kept for as long as any of these says. */
  policiesIn(state: LedgerState): readonly Policy[] {
    return this.#weigh(state).inForce;
  }

  /** Whether the settings keep some row for less long than what is in force does. */
  awaitsConfirmation(state: LedgerState): boolean {
    return this.#weigh(state).isShorter;
  }

  rulesIn(state: LedgerState): Rules {
    return {
      policies: this.policiesIn(state),
      holds: state.activeHolds.map(({ filters }) => filters),
      ownSource: this.settings.ANNALS_EVENT_SOURCE,
    };
  }

  /** Resolves when a signed tree covers every entry so far. By then, each batch that was pending has ended. */
  async waitUntilSealed(signal: AbortSignal): Promise<void> {
    const { postgres } = this.stores;
    const deadline = performance.now() + SEALING_PATIENCE_MS;
    const turn = await readLastUnnumberedSequence(postgres);
    for (let needed: number | null = null; performance.now() < deadline; await pause(LOOK_EVERY_MS, signal)) {
      signal.throwIfAborted();
      const { checkpoint, size } = await readSealProgress(postgres, turn);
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
  #weigh({ policies: decreed }: LedgerState): Weighed {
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
    const keys = { publicKey: key.publicKey, erasureKey: key.wrapKey(randomBytes(32)) };
    const isThere = await LockedLedger.withLock(this.stores.postgres, async (locked) => {
      if (locked.exists && locked.head.tip === null)
        await writeControlEntry(locked, key, {
          change: { kind: 'origin', origin: newOrigin(), kept: null, reason: null, ...keys },
        });
      return locked.exists;
    });
    if (!isThere) throw new Outage(HEADLESS);
  }
}
