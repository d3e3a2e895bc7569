import type { Device, Facts, Geo } from '@annals/record';
import { type Context, describeError, type Finding, fault, ok } from '@annals/runtime';
import { GeoIpDatabase } from './geoip-database.ts';
import { GeoIpLocator } from './geoip-locator.ts';
import { UserAgentParser } from './user-agent-parser.ts';

/** Works out the location and the device that storage adds to a row's arrival. It never throws. */
export type Enrich = (facts: Pick<Facts, 'ip' | 'userAgent'>) => { geo: Geo | null; device: Device | null };

export async function openEnrichment(context: Context, stop: AbortSignal): Promise<Enrich> {
  const path = context.settings.GEOIP_DB_PATH;
  const locator = path ? await GeoIpLocator.open(path, context, stop) : null;
  const userAgents = new UserAgentParser();
  return ({ ip, userAgent }) => ({ geo: locator?.lookUp(ip) ?? null, device: userAgents.parse(userAgent) });
}

/** The check that `annals doctor` runs on the GeoIP database. */
export function diagnoseGeoIp(path: string): Promise<Finding[]> {
  return GeoIpDatabase.open(path).then(
    () => [ok('GEOIP_DB_PATH names a City database')],
    (error: unknown) => [fault(describeError(error), 'Point it at GeoLite2-City.mmdb or its like, or unset it')],
  );
}
