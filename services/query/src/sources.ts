import { NO_PARAMETERS, parametersOf, type Server } from '@annals/runtime';
import { listSources, type Postgres, type SourceState } from '@annals/store';

/** The fleet's view of a source, from what each of its processes last said. */
function summaryOf({ channel, address, lastEventAt, lastSeenAt, readings }: SourceState): object {
  const faults = readings.flatMap(({ fault }) => fault ?? []);
  const oldest = Math.min(...readings.flatMap(({ oldestUnsettledAt }) => oldestUnsettledAt ?? []));
  return {
    channel,
    address,
    status: readings.length === 0 ? 'offline' : faults.length > 0 ? 'waiting' : 'ok',
    fault: faults[0] ?? null,
    warnings: [...new Set(readings.flatMap(({ warnings }) => warnings))],
    instances: readings.length,
    rate: Math.round(readings.reduce((sum, { rate }) => sum + rate, 0) * 100) / 100,
    // Each process measures the whole bus.
    lag: readings.find(({ lag }) => lag !== null)?.lag ?? null,
    oldestUnsettledAt: Number.isFinite(oldest) ? new Date(oldest) : null,
    lastEventAt,
    lastSeenAt,
  };
}

export function serveSources(server: Server, postgres: Postgres): void {
  server.get('/v1/sources', async (request) => {
    parametersOf(request, NO_PARAMETERS);
    return { data: (await listSources(postgres)).map(summaryOf) };
  });
}
