export const ROUNDS = 5;

type Contenders = Record<string, () => Promise<unknown>>;
type Results<All extends Contenders> = { [Name in keyof All]: Awaited<ReturnType<All[Name]>>[] };

/**
 * Runs each contender once in each round, and returns the results by name. Every other round runs in the opposite
 * order, so that no contender always goes first.
 */
export async function alternate<All extends Contenders>(what: string, all: All): Promise<Results<All>> {
  const contenders = Object.entries(all).map(([name, run]) => ({ name, run, results: [] as unknown[] }));
  for (let round = 1; round <= ROUNDS; round++) {
    if (process.stderr.isTTY) console.error(`${what}, round ${round} of ${ROUNDS}`);
    for (const { run, results } of round % 2 === 1 ? contenders : contenders.toReversed()) results.push(await run());
  }
  return Object.fromEntries(contenders.map(({ name, results }) => [name, results])) as Results<All>;
}

export async function measureSeconds(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** Returns the named figure from each round. */
export const pluck = <Name extends string>(rounds: readonly Record<Name, number>[], name: Name): number[] =>
  rounds.map((round) => round[name]);
