// `pnpm bench [MEASURE…]`. It exits with 1 if a measure misses what is wanted of it.
import { availableParallelism, cpus } from 'node:os';
import { captureCost } from './capture-cost.ts';
import { largeExport } from './large-export.ts';
import type { Result } from './measure.ts';
import { natsBacklog } from './nats-backlog.ts';
import { outboxBacklog } from './outbox-backlog.ts';
import { sqsBulk } from './sqs-bulk.ts';
import { verifySpeed } from './verify-speed.ts';

const MEASURES: Record<string, () => Promise<Result>> = {
  nats: natsBacklog,
  outbox: outboxBacklog,
  capture: captureCost,
  sqs: sqsBulk,
  export: largeExport,
  verify: verifySpeed,
};

const wanted = process.argv.slice(2);
if (wanted.some((name) => !(name in MEASURES))) {
  console.error(`The measures are ${Object.keys(MEASURES).join(', ')}`);
  process.exit(2);
}
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, measure] of Object.entries(MEASURES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const { lines, met } = await measure();
  console.log(`\n${lines.join('\n')}`);
  if (met !== null) console.log(`  ${met ? 'Met' : 'MISSED'}`);
  if (met === false) process.exitCode = 1;
}
