// Puts Annals under extreme loads, and checks the bounds that it promises. Each load has its own server, so that one
// load's peak of memory doesn't hide the next one's.
import type { BenchmarkReport, ReportLine } from '../../report.ts';
import { measureExportQueue } from './export-queue.ts';
import { measureWideAndLongMessages } from './messages.ts';
import { measureNatsPulls } from './nats-pulls.ts';
import { measureNoisyReaders } from './noisy-readers.ts';
import { measureLargePosts } from './posts.ts';
import { measureSlowClients } from './slow-clients.ts';

export async function measureLimits(): Promise<BenchmarkReport> {
  const lines: ReportLine[] = [];
  for (const load of [
    measureLargePosts,
    measureSlowClients,
    measureNatsPulls,
    measureNoisyReaders,
    measureExportQueue,
    measureWideAndLongMessages,
  ]) {
    await using cleanUp = new AsyncDisposableStack();
    lines.push(...(await load(cleanUp)));
  }
  return { title: 'Large loads, noisy tenants, and wide or long messages', lines };
}
