import { collectDefaultMetrics, Registry } from 'prom-client';
import { Health } from './health.ts';
import { createLog, type Log } from './log.ts';
import type { Settings } from './settings/read.ts';

/** What every role in a process shares. */
export interface Context {
  settings: Settings;
  log: Log;
  health: Health;
  metrics: Registry;
}

interface MetricConfig {
  name: string;
  help: string;
  labelNames?: string[];
  buckets?: number[];
  registers?: Registry[];
}

export function createContext(settings: Settings): Context {
  const metrics = new Registry();
  collectDefaultMetrics({ register: metrics });
  return { settings, log: createLog(settings.ANNALS_LOG_LEVEL), health: new Health(), metrics };
}

/** The process's metric of this name, made on first use, so that roles that share a process share it. */
export function metric<Made>(registry: Registry, Kind: new (config: MetricConfig) => Made, config: MetricConfig): Made {
  return (registry.getSingleMetric(config.name) as Made | undefined) ?? new Kind({ ...config, registers: [registry] });
}
