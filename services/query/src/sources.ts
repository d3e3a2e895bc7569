import type { Api } from '@annals/http';
import { CHANNELS } from '@annals/record';
import { listSources, type Postgres, type SourceState } from '@annals/store';
import { z } from 'zod';
import { time } from './parameters.ts';

const source = z.object({
  channel: z.enum(CHANNELS),
  address: z.string().describe('Its subjects, topics or queue'),
  status: z.enum(['ok', 'waiting', 'offline']).describe('It is offline if no process has reported for 10 seconds'),
  fault: z.string().nullable().describe('What it is waiting for'),
  warnings: z.array(z.string()),
  instances: z.int().describe('How many processes read it'),
  rate: z.number().describe('Messages stored a second, over the last 10'),
  lag: z.int().nullable().describe('Messages that are unsettled on the bus'),
  oldestUnsettledAt: time.nullable(),
  lastEventAt: time.nullable().describe('When a message was last stored'),
  lastSeenAt: time.describe('When a process last reported'),
});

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

export function addSourcesRoute(api: Api, postgres: Postgres): void {
  api.add({
    method: 'GET',
    path: '/v1/sources',
    needs: 'audit:view',
    unbound: true,
    summary: "Each source's state, across the fleet",
    answers: {
      200: { description: 'One for each source that a process has read', schema: z.object({ data: z.array(source) }) },
    },
    handle: async () => ({ data: (await listSources(postgres)).map(summaryOf) }),
  });
}
