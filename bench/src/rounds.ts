export const ROUNDS = 5;

type Contenders = Record<string, () => Promise<unknown>>;
type Outcomes<All extends Contenders> = { [Name in keyof All]: Awaited<ReturnType<All[Name]>>[] };

/** Runs each once a round, and every other round in the opposite order. */
export async function alternate<All extends Contenders>(what: string, all: All): Promise<Outcomes<All>> {
  const contenders = Object.entries(all).map(([name, run]) => ({ name, run, outcomes: [] as unknown[] }));
  for (let round = 1; round <= ROUNDS; round++) {
    if (process.stderr.isTTY) console.error(`${what}, round ${round} of ${ROUNDS}`);
    for (const { run, outcomes } of round % 2 === 1 ? contenders : contenders.toReversed()) outcomes.push(await run());
  }
  return Object.fromEntries(contenders.map(({ name, outcomes }) => [name, outcomes])) as Outcomes<All>;
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** One figure of each round. */
export const each = <Name extends string>(rounds: readonly Record<Name, number>[], name: Name): number[] =>
  rounds.map((round) => round[name]);
