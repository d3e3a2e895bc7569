import { EVENTS, natsBacklog } from '../backlog.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { alternate, each } from '../rounds.ts';

export async function memory(cleanUp: AsyncDisposableStack): Promise<Report> {
  const [one, ten] = [await natsBacklog(cleanUp), await natsBacklog(cleanUp, 10 * EVENTS)];
  const { usual, large } = await alternate('Memory', { usual: () => one.drain(), large: () => ten.drain() });
  return {
    title: "Node's peak while it drains a NATS backlog",
    lines: [
      figure(`${show(ten.count)} events, MB`, each(large, 'megabytes')),
      figure(`${show(one.count)} events`, each(usual, 'megabytes')),
      ratio('  ratio', each(large, 'megabytes'), each(usual, 'megabytes'), { atMost: 1.2 }),
      figure('The highest of any round', [Math.max(...each([...usual, ...large], 'megabytes'))], MEMORY),
      figure('The larger backlog, events a second', each(large, 'rate')),
    ],
  };
}
