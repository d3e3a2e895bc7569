import {
  Annals,
  annalsCommand,
  eventually,
  kafkaBus,
  natsBus,
  outboxBus,
  removeFolder,
  scratchFolder,
  sqsBus,
  startKafka,
  startNats,
  startPostgres,
  startSqs,
} from '@annals/testkit';
import { askEmbeddedClickHouse, askEmbeddedPostgres, storePid } from '@annals/testkit/embedded-stores';
import { type Fleet, findAlarms } from './fleet.ts';

/** Does nothing to a process that has already ended. */
function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Starts the default set-up: one `annals serve` that has every role, and runs both stores itself. */
export async function startEmbeddedFleet(cleanUp: AsyncDisposableStack): Promise<Fleet> {
  const own = async <T extends AsyncDisposable>(starting: Promise<T>): Promise<T> => cleanUp.use(await starting);
  const buses = [
    await own(natsBus((await own(startNats())).address)),
    await own(kafkaBus({}, (await own(startKafka())).address)),
    await own(sqsBus({}, (await own(startSqs())).address)),
    await own(outboxBus((await own(startPostgres())).address)),
  ];
  const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('chaos'), removeFolder);
  const env = {
    ...Object.assign({}, ...buses.map((bus) => bus.env)),
    ANNALS_DATA_DIR,
    ANNALS_VERIFY_SECONDS: '5',
    ANNALS_OUTBOX_CLAIM_SECONDS: '3',
  };

  let annals = await own(Annals.ready(env));
  const allProcesses = [annals];
  const frozen = new Set<number>();
  cleanUp.defer(async () => {
    for (const pid of frozen) signal(pid, 'SIGCONT');
    // A killed `serve` would leave its stores writing to the folder that is about to be removed.
    await annals.stop();
  });

  return {
    buses,
    queryClickHouse: (query) => askEmbeddedClickHouse(ANNALS_DATA_DIR, query),
    queryPostgres: (query) => askEmbeddedPostgres(ANNALS_DATA_DIR, query),
    role: () => annals,
    verify: () => annalsCommand(['verify', '--json'], { ANNALS_DATA_DIR }),
    alarms: () => findAlarms(allProcesses),
    inFlight: () => annals.metric('annals_messages_in_flight').catch(() => 0),
    async inject({ action, target }) {
      if (target !== 'clickhouse' && target !== 'postgres') {
        await annals.kill();
        return async () => {
          annals = await Annals.start(env);
          allProcesses.push(annals);
        };
      }
      const pid = await eventually(
        async () => (await storePid(annals, target)) ?? Promise.reject(new Error(`${target} was not started again`)),
      );
      if (action === 'kill') {
        signal(pid, 'SIGKILL');
        // Annals must start the store again by itself.
        return async () => {};
      }
      signal(pid, 'SIGSTOP');
      frozen.add(pid);
      return async () => {
        frozen.delete(pid);
        signal(pid, 'SIGCONT');
      };
    },
  };
}
