import { Presets, SingleBar } from 'cli-progress';
import { printable } from './terminal.ts';

/** A bar on stderr, if that is a terminal. */
export class Progress implements Disposable {
  readonly #bar: SingleBar;

  /** Without `hasEnd`, only the words are shown. */
  constructor(words: string, hasEnd = true) {
    const format = hasEnd ? '{bar} {percentage}%  {words}' : '{words}';
    const looks = { format, barsize: 30, clearOnComplete: true, forceRedraw: true, linewrap: true };
    this.#bar = new SingleBar(looks, Presets.shades_classic);
    this.#bar.start(1, 0, { words });
  }

  /** `share` goes from 0 to 1. */
  show(share: number, words: string): void {
    this.#bar.update(share, { words });
  }

  /** Prints a line above the bar. */
  say(line: string): void {
    this.clear();
    process.stderr.write(`${printable(line)}\n`);
  }

  /** Makes room for other output, until it is next drawn. */
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }

  end(): void {
    this.#bar.stop();
  }

  [Symbol.dispose](): void {
    this.end();
  }
}
