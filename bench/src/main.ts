// `pnpm bench`. It exits with 1 if a measure misses what is wanted of it.
import { availableParallelism, cpus } from 'node:os';
import { startNats, startSqs } from '@annals/testkit';
import { natsBacklog } from './nats-backlog.ts';
import { sqsBulk } from './sqs-bulk.ts';

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const [start, measure] of [[startNats, natsBacklog] as const, [startSqs, sqsBulk] as const]) {
  await using server = await start();
  const { lines, met } = await measure(server.address);
  console.log(`\n${lines.join('\n')}\n  ${met ? 'Met' : 'MISSED'}`);
  if (!met) process.exitCode = 1;
}
