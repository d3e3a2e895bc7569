import { toColumnName } from '@annals/filter';
import { type Device, FACT_NAMES, type Facts, type Geo } from '@annals/record';

export const FACT_COLUMNS: readonly { fact: keyof Facts; column: string }[] = FACT_NAMES.map((fact) => ({
  fact,
  column: toColumnName(fact),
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
