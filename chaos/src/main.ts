import { parseArgs } from 'node:util';
import { runChaos, type Size } from './run.ts';
import { STORES } from './schedule.ts';

const USAGE = 'Usage: pnpm chaos [--messages 100000] [--faults 30] [--seed 1] [--stores servers|embedded]';
const SHOWN = 5;

/** One run on each kind of stores, unless `--stores` names one. */
function runsAskedFor(): Size[] {
  const option = (value: number): { type: 'string'; default: string } => ({ type: 'string', default: `${value}` });
  try {
    const args = process.argv.slice(2).filter((arg) => arg !== '--');
    const options = {
      messages: option(100_000),
      faults: option(30),
      seed: option(1),
      stores: { type: 'string' },
    } as const;
    const { stores: named, ...numbers } = parseArgs({ args, options }).values;
    const bad = Object.entries(numbers).find(([, value]) => !/^\d{1,9}$/.test(value));
    if (bad) throw new Error(`--${bad[0]} must be a whole number`);
    const chosen = STORES.filter((stores) => named === undefined || stores === named);
    if (chosen.length === 0) throw new Error(`--stores must be ${STORES.join(' or ')}`);
    const size = { messages: Number(numbers.messages), faults: Number(numbers.faults), seed: Number(numbers.seed) };
    return chosen.map((stores) => ({ ...size, stores }));
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

/** Prints a run as it goes, and returns whether it passed. */
async function runAndReport(size: Size): Promise<boolean> {
  console.log(size.stores === 'embedded' ? '\nOn the embedded stores' : '\nOn ClickHouse and Postgres servers');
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
  return atFault.length === 0 && !alerts.lost;
}

const passed: boolean[] = [];
for (const size of runsAskedFor()) passed.push(await runAndReport(size));
process.exit(passed.every(Boolean) ? 0 : 1);
