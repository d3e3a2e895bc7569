// `pnpm bench [MEASURE…]`. It exits with 1 if a measure misses what is wanted of it.
import { availableParallelism, cpus } from 'node:os';
import { capture } from './measures/capture.ts';
import { exporting } from './measures/export.ts';
import { kafka } from './measures/kafka.ts';
import { latency } from './measures/latency.ts';
import { limits } from './measures/limits/index.ts';
import { memory } from './measures/memory.ts';
import { mixed } from './measures/mixed.ts';
import { nats } from './measures/nats.ts';
import { outbox } from './measures/outbox.ts';
import { reads } from './measures/reads.ts';
import { bulk, sqs } from './measures/sqs.ts';
import { verifying } from './measures/verify.ts';
import { type Report, textOf } from './report.ts';

const MEASURES = new Map<string, (cleanUp: AsyncDisposableStack) => Promise<Report>>(
  Object.entries({
    nats,
    kafka,
    sqs,
    bulk,
    outbox,
    latency,
    reads,
    export: exporting,
    verify: verifying,
    memory,
    mixed,
    limits,
    capture,
  }),
);

const wanted = process.argv.slice(2);
if (wanted.some((name) => !MEASURES.has(name))) {
  console.error(`The measures are ${[...MEASURES.keys()].join(', ')}`);
  process.exit(2);
}
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, measure] of MEASURES) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  await using cleanUp = new AsyncDisposableStack();
  const report = await measure(cleanUp);
  console.log(`\n${textOf(report)}`);
  if (report.lines.some(({ met }) => met === false)) process.exitCode = 1;
}
