/** A page costs about the same in any log. A count reads every row that matches, and may take seconds. */
export type ReadKind = 'page' | 'count';

export interface TurnRequest {
  /** Whose turn it is, which is a tenant as a rule. */
  party: string;
  kind: ReadKind;
  /** Puts it ahead of its party's other reads of this kind. */
  isContinued?: boolean;
}

/** The reads of one kind by one party. */
interface Line {
  party: string;
  kind: ReadKind;
  waiting: (() => void)[];
  running: number;
  /** How many turns had been given when it got its last one, or when it formed. */
  lastTurn: number;
}

/** A line is long if it has this many reads waiting for each read that may run at once. */
const LONG_LINE = 4;
/** How many turns a party still counts as present for, after it has asked for one. */
const PRESENT_FOR_TURNS = 100;

const runningIn = (lines: readonly Line[]): number => lines.reduce((sum, { running }) => sum + running, 0);

/**
 * Decides which read runs next. A running read can't be paused, so turns are kept free in advance: no party takes the
 * last one, and neither do counts. The party with the fewest reads running goes first.
 *
 * A free turn isn't enough to keep a page fast, since all reads share the same cores. So while another party is present,
 * a long line gets only a quarter of the turns.
 */
export class Turns {
  readonly #atOnce: number;
  /** Each has a read that runs or waits. */
  #lines: Line[] = [];
  #turnsGiven = 0;
  /** The last two parties to ask for a turn, the latest first, and how many turns had been given by then. */
  #lastToAsk: { party: string; turn: number }[] = [];

  constructor(atOnce: number) {
    this.#atOnce = atOnce;
  }

  /** Waits for a turn, or rejects with the signal's reason. Disposing of the result ends the turn. */
  async take({ party, kind, isContinued }: TurnRequest, signal: AbortSignal): Promise<Disposable> {
    signal.throwIfAborted();
    const line = this.#lineOf(party, kind);
    const other = this.#lastToAsk.find((asker) => asker.party !== party);
    this.#lastToAsk = [{ party, turn: this.#turnsGiven }, ...(other ? [other] : [])];
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const leave = (): void => {
      line.waiting.splice(line.waiting.indexOf(start), 1);
      reject(signal.reason);
      this.#startReads();
    };
    const start = (): void => {
      signal.removeEventListener('abort', leave);
      resolve();
    };
    signal.addEventListener('abort', leave);
    if (isContinued) line.waiting.unshift(start);
    else line.waiting.push(start);
    this.#startReads();
    await promise;
    return {
      [Symbol.dispose]: () => {
        line.running--;
        this.#startReads();
      },
    };
  }

  #lineOf(party: string, kind: ReadKind): Line {
    const known = this.#lines.find((line) => line.party === party && line.kind === kind);
    if (known) return known;
    const line = { party, kind, waiting: [], running: 0, lastTurn: this.#turnsGiven };
    this.#lines.push(line);
    return line;
  }

  #startReads(): void {
    for (let line = this.#nextLine(); line; line = this.#nextLine()) {
      line.running++;
      line.lastTurn = ++this.#turnsGiven;
      line.waiting.shift()?.();
    }
    this.#lines = this.#lines.filter(({ running, waiting }) => running + waiting.length > 0);
  }

  #mustGiveWay({ party, waiting, running }: Line): boolean {
    if (waiting.length < LONG_LINE * this.#atOnce || running < Math.max(Math.floor(this.#atOnce / 4), 1)) return false;
    return this.#lastToAsk.some((asker) => asker.party !== party && this.#turnsGiven - asker.turn < PRESENT_FOR_TURNS);
  }

  #nextLine(): Line | undefined {
    const busy = this.#lines.filter(({ running }) => running > 0);
    const ofParty = ({ party }: Line): number => runningIn(busy.filter((line) => line.party === party));
    const counts = runningIn(busy.filter(({ kind }) => kind === 'count'));
    const pages = runningIn(busy) - counts;
    const allButOne = Math.max(this.#atOnce - 1, 1);

    const mayStart = (line: Line): boolean => {
      if (line.waiting.length === 0 || this.#mustGiveWay(line)) return false;
      // With one turn in all, none can be kept free, so a page runs beside the count that has it.
      if (pages + counts >= this.#atOnce) return line.kind === 'page' && pages === 0;
      if (line.kind === 'count' && (counts >= allButOne || line.running >= Math.max(Math.floor(this.#atOnce / 2), 1)))
        return false;
      return ofParty(line) < allButOne || (line.kind === 'page' && line.running === 0);
    };
    const [next] = this.#lines
      .filter(mayStart)
      .sort((a, b) => ofParty(a) - ofParty(b) || a.running - b.running || a.lastTurn - b.lastTurn);
    return next;
  }
}
