import { BACKLOG_EVENTS, createNatsBacklog } from '../backlog.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, pluck } from '../rounds.ts';

export async function measureMemory(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const [one, ten] = [await createNatsBacklog(cleanUp), await createNatsBacklog(cleanUp, 10 * BACKLOG_EVENTS)];
  const { usual, large } = await alternate('Memory', { usual: () => one.drain(), large: () => ten.drain() });
  return {
    title: "Node's peak while it drains a NATS backlog",
    lines: [
      figure(`${formatNumber(ten.count)} events, MB`, pluck(large, 'megabytes')),
      figure(`${formatNumber(one.count)} events`, pluck(usual, 'megabytes')),
      ratio('  ratio', pluck(large, 'megabytes'), pluck(usual, 'megabytes')),
      figure('The highest of any round', [Math.max(...pluck([...usual, ...large], 'megabytes'))]),
      figure('The larger backlog, events a second', pluck(large, 'rate')),
    ],
  };
}
