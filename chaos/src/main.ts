import { parseArgs } from 'node:util';
import { runChaos } from './run.ts';

const USAGE = 'Usage: pnpm chaos [--messages 100000] [--faults 30] [--seed 1]';
const SHOWN = 5;

function sizeAskedFor(): { messages: number; faults: number; seed: number } {
  const option = (value: number): { type: 'string'; default: string } => ({ type: 'string', default: `${value}` });
  try {
    const args = process.argv.slice(2).filter((arg) => arg !== '--');
    const { values } = parseArgs({ args, options: { messages: option(100_000), faults: option(30), seed: option(1) } });
    const bad = Object.entries(values).find(([, value]) => !/^\d{1,9}$/.test(value));
    if (bad) throw new Error(`--${bad[0]} must be a whole number`);
    return { messages: Number(values.messages), faults: Number(values.faults), seed: Number(values.seed) };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const size = sizeAskedFor();
const { confirmed, rows, letters, alerts, intact, ...verdict } = await runChaos(size, console.log);
const told = Object.entries(alerts).map(([disposition, count]) => `${count} ${disposition}`);
console.log(
  `\nSeed ${size.seed}: ${confirmed} messages confirmed, ${size.faults} faults, ${rows} rows, ${letters} dead letters`,
);
console.log(`Alerts: ${told.join(', ') || 'none'}`);
const { lost, doubled, wronglyQuarantined, invented } = verdict;
console.log(
  `${lost.length} lost, ${doubled.length} doubled, ${wronglyQuarantined.length} good messages quarantined, ${invented.length} invented`,
);
console.log(`Verify: ${intact} rows intact, ${verdict.findings.length} findings`);
const atFault = Object.entries(verdict).filter(([, names]) => names.length > 0);
for (const [kind, names] of atFault)
  console.log(`  ${kind}: ${names.slice(0, SHOWN).join(', ')}${names.length > SHOWN ? ', …' : ''}`);
process.exit(atFault.length > 0 || alerts.lost ? 1 : 0);
