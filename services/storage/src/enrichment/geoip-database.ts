import { isIP } from 'node:net';
import { asText, type Geo } from '@annals/record';
import { getErrorCode, StartError } from '@annals/runtime';
import { LRUCache } from 'lru-cache';
import maxmind, { type CityResponse, type Reader } from 'maxmind';

const CACHED_ADDRESSES = 50_000;
/** This cache is small because a decoded record is large: it has every name in eight languages. */
const CACHED_RECORDS = 2000;
/** An Enterprise database holds everything that a City database does. */
const HAS_CITIES = /City|Enterprise/i;

const createPathError = (rule: string): StartError => new StartError(`GEOIP_DB_PATH ${rule}`);

/** One MaxMind City database file, read whole into memory. */
export class GeoIpDatabase {
  readonly #reader: Reader<CityResponse>;
  readonly #cache = new LRUCache<string, { geo: Geo | null }>({
    max: CACHED_ADDRESSES,
    memoMethod: (ip) => ({ geo: this.#readLocation(ip) }),
  });

  static async open(path: string): Promise<GeoIpDatabase> {
    const reader = await maxmind.open<CityResponse>(path, { cache: { max: CACHED_RECORDS } }).catch((error) => {
      const code = getErrorCode(error);
      throw createPathError(
        code && !code.startsWith('ERR_')
          ? `must name a file that can be read (${code})`
          : 'must name a MaxMind database: a whole .mmdb file, out of its archive',
      );
    });
    const { databaseType } = reader.metadata;
    if (HAS_CITIES.test(databaseType)) return new GeoIpDatabase(reader);
    throw createPathError(`must name a City database, and this is ${JSON.stringify(databaseType)}`);
  }

  private constructor(reader: Reader<CityResponse>) {
    this.#reader = reader;
  }

  lookUp(ip: string): Geo | null {
    return this.#cache.memo(ip).geo;
  }

  #readLocation(ip: string): Geo | null {
    const version = isIP(ip);
    // An IPv4-only database would look up the first 32 bits of an IPv6 address, and give a wrong location.
    if (version === 0 || version > this.#reader.metadata.ipVersion) return null;
    try {
      const found = this.#reader.get(ip);
      const geo = {
        country: asText(found?.country?.iso_code),
        region: asText(found?.subdivisions?.[0]?.names?.en),
        city: asText(found?.city?.names?.en),
      };
      return Object.values(geo).some(Boolean) ? geo : null;
    } catch {
      // A damaged database record must not keep the row from being stored.
      return null;
    }
  }
}
