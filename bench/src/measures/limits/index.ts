// Loads that test Annals' limits. Each has a server of its own, so that one's peak of memory doesn't hide the next.
import type { Line, Report } from '../../report.ts';
import { exportQueue } from './export-queue.ts';
import { wideAndLongMessages } from './messages.ts';
import { natsPulls } from './nats-pulls.ts';
import { noisyReaders } from './noisy-readers.ts';
import { posts } from './posts.ts';
import { slowClients } from './slow-clients.ts';

export async function limits(): Promise<Report> {
  const lines: Line[] = [];
  for (const load of [posts, slowClients, natsPulls, noisyReaders, exportQueue, wideAndLongMessages]) {
    await using cleanUp = new AsyncDisposableStack();
    lines.push(...(await load(cleanUp)));
  }
  return { title: 'Large loads, noisy tenants, and wide or long messages', lines };
}
