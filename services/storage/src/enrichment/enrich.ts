import type { Device, Facts, Geo } from '@annals/record';
import { type Context, describeError, type Finding, fault, ok } from '@annals/runtime';
import { GeoIpDatabase } from './atlas.ts';
import { Devices } from './devices.ts';
import { Places } from './places.ts';

/** What storage adds to a row's receipt. It never throws. */
export type Enrich = (facts: Pick<Facts, 'ip' | 'userAgent'>) => { geo: Geo | null; device: Device | null };

export async function openEnrichment(context: Context, stop: AbortSignal): Promise<Enrich> {
  const path = context.settings.GEOIP_DB_PATH;
  const places = path ? await Places.open(path, context, stop) : null;
  const devices = new Devices();
  return ({ ip, userAgent }) => ({ geo: places?.of(ip) ?? null, device: devices.of(userAgent) });
}

export function examineGeoIp(path: string): Promise<Finding[]> {
  return GeoIpDatabase.open(path).then(
    () => [ok('GEOIP_DB_PATH names a City database')],
    (error: unknown) => [fault(describeError(error), 'Point it at GeoLite2-City.mmdb or its like, or unset it')],
  );
}
