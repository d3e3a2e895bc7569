import { type Device, FACT_NAMES, type Facts, type Geo } from '@annals/record';

/** The column of a fact: `actorId` is in `actor_id`. */
export const columnOf = (fact: keyof Facts): string => fact.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const FACT_COLUMNS: readonly { fact: keyof Facts; column: string }[] = FACT_NAMES.map((fact) => ({
  fact,
  column: columnOf(fact),
}));

export const GEO_COLUMNS: Record<keyof Geo, string> = {
  country: 'geo_country',
  region: 'geo_region',
  city: 'geo_city',
};

export const DEVICE_COLUMNS: Record<keyof Device, string> = {
  type: 'device_type',
  browser: 'device_browser',
  browserVersion: 'device_browser_version',
  os: 'device_os',
  osVersion: 'device_os_version',
};
