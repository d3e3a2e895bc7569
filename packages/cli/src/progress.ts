import { Presets, SingleBar } from 'cli-progress';
import { escapeControls } from './terminal.ts';

/** A progress bar on stderr. It is drawn only if stderr is a terminal. */
export class Progress implements Disposable {
  readonly #bar: SingleBar;

  /** For work of unknown length, pass `false` as `showsPercentage`, and only the label is shown. */
  constructor(label: string, showsPercentage = true) {
    const format = showsPercentage ? '{bar} {percentage}%  {label}' : '{label}';
    const options = { format, barsize: 30, clearOnComplete: true, forceRedraw: true, linewrap: true };
    this.#bar = new SingleBar(options, Presets.shades_classic);
    this.#bar.start(1, 0, { label });
  }

  /** `fraction` goes from 0 to 1. */
  show(fraction: number, label: string): void {
    this.#bar.update(fraction, { label });
  }

  /** Prints a line above the bar. */
  printLine(line: string): void {
    this.clear();
    process.stderr.write(`${escapeControls(line)}\n`);
  }

  /** Erases the bar until it is next drawn, so that other output starts on a clean line. */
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
