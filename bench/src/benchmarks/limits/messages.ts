// Measures what a wide or long message costs, at one size and at ten times that size, and how long it keeps a neighbour
// waiting.
import assert from 'node:assert/strict';
import {
  type Annals,
  cloudEvent,
  eventually,
  type HttpResponse,
  native,
  times,
  toBytes,
  unique,
} from '@annals/testkit';
import { figure, formatNumber, type ReportLine } from '../../report.ts';
import { createDataFolder, startServer } from '../../server.ts';
import { readCpuSecondsWithChildren } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';

const GROWTH = 10;
/** A linear cost gives a ratio of 10, and a quadratic cost 100. The margin allows for noise and garbage collection. */
const MAX_COST_RATIO = 15;
/** A shorter time is mostly noise, so the smaller message counts as having taken this long. */
const MIN_SECONDS = 0.05;

interface MessageKind {
  unit: string;
  /** The size of the smaller of the two messages, in `unit`. */
  count: number;
  data(count: number): unknown;
  /** Whether Annals refuses the larger message as too large. */
  isRefused?: boolean;
}

const keys = (count: number): unknown => Object.fromEntries(times(count, (at) => [`field${at}`, 1]));
const pairs = (count: number): unknown =>
  Object.fromEntries(
    times(count, (at) => [
      [`previousF${at}`, 1],
      [`newF${at}`, 2],
    ]).flat(),
  );
const longKey = (bytes: number): unknown => ({ ['aB1_'.repeat(bytes / 4)]: 1 });

/** A refusal is cheap at any size, so the kinds that have a limit are also sent just under it. */
const KINDS: MessageKind[] = [
  { unit: 'combining accents', count: 50_000, data: (count) => ({ note: `a${'\u0301\u0323'.repeat(count / 2)}` }) },
  { unit: 'keys', count: 4900, data: keys },
  { unit: 'keys', count: 50_000, data: keys, isRefused: true },
  { unit: 'previousX pairs', count: 2400, data: pairs },
  { unit: 'previousX pairs', count: 20_000, data: pairs, isRefused: true },
  { unit: 'bytes in one key', count: 6400, data: longKey },
  { unit: 'bytes in one key', count: 734_000, data: longKey, isRefused: true },
  { unit: 'secrets in one string', count: 60_000, data: (count) => ({ log: 'password=a '.repeat(count) }) },
  { unit: 'names in one form', count: 60_000, data: (count) => ({ form: times(count, (at) => `k${at}=1`).join('&') }) },
  { unit: 'encoded URLs', count: 15_000, data: (count) => ({ log: '/a?next=%2Fb%3Ftoken%3Dx1 '.repeat(count) }) },
];

interface Cost {
  /** The CPU time of Annals and its embedded stores. */
  cpuSeconds: number;
  /** The longest time that a neighbour's small post took meanwhile. */
  neighbourMs: number;
}

/** Sends again after a 503, as a publisher would, so that the delay shows in the figures. */
function post(annals: Annals, format: string, body: unknown): Promise<HttpResponse> {
  return eventually(async () => {
    const answer = await annals.post(`/v1/ingest/${format}`, body);
    assert.notEqual(answer.status, 503, answer.text);
    return answer;
  });
}

async function postSmall(annals: Annals): Promise<number> {
  const began = performance.now();
  const { status, text } = await post(annals, 'native', native({ eventId: unique('small-') }));
  assert.equal(status, 200, text);
  return performance.now() - began;
}

/** The message is sent twice: first alone to measure its CPU time, and then beside the neighbour's posts. */
async function measureCost(annals: Annals, { data, isRefused }: MessageKind, count: number): Promise<Cost> {
  const body = toBytes(cloudEvent({ id: unique('large-'), data: data(count) }));
  async function send(): Promise<void> {
    const { status, text } = await post(annals, 'cloudevents', body);
    assert(status === 200 || (isRefused && text.includes('too_large')), text);
  }
  const before = await readCpuSecondsWithChildren(annals.pid);
  await send();
  const cpuSeconds = (await readCpuSecondsWithChildren(annals.pid)) - before;

  let isSent = false;
  let neighbourMs = 0;
  async function keepPosting(): Promise<void> {
    while (!isSent) neighbourMs = Math.max(neighbourMs, await postSmall(annals));
  }
  const sending = send().finally(() => {
    isSent = true;
  });
  await Promise.all([sending, keepPosting()]);
  return { cpuSeconds, neighbourMs };
}

/** Each kind has a process of its own, because a peak of memory can't be reset. */
async function measureKind(kind: MessageKind, folder: string): Promise<ReportLine[]> {
  await using server = await startServer({}, folder);
  const { annals } = server;
  await annals.untilReady();
  await postSmall(annals);
  const small = await measureCost(annals, kind, kind.count);
  const smallPeak = await annals.peakMegabytes();
  const large = await measureCost(annals, kind, GROWTH * kind.count);
  const both = (name: keyof Cost): string => `${formatNumber(small[name])} and ${formatNumber(large[name])}`;
  const growth = large.cpuSeconds / Math.max(small.cpuSeconds, MIN_SECONDS);
  const title = `${formatNumber(kind.count)} and ${formatNumber(GROWTH * kind.count)} ${kind.unit}${kind.isRefused ? ', the larger refused' : ''}`;
  return [
    { label: `${title}: CPU seconds`, figures: both('cpuSeconds') },
    figure('  ratio', [growth], { atMost: MAX_COST_RATIO }),
    { label: "  a neighbour's longest wait, ms", figures: both('neighbourMs') },
    figure("  Node's peak after the smaller, MB", [smallPeak]),
    figure('  and after the larger', [await annals.peakMegabytes()], MEMORY_BOUND),
  ];
}

export async function measureWideAndLongMessages(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  const folder = await createDataFolder(cleanUp);
  const lines: ReportLine[] = [];
  for (const kind of KINDS) lines.push(...(await measureKind(kind, folder)));
  return lines;
}
