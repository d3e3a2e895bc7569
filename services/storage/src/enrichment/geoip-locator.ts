import { stat } from 'node:fs/promises';
import type { Geo } from '@annals/record';
import { type Context, describeError, type Log, repeat } from '@annals/runtime';
import { GeoIpDatabase } from './geoip-database.ts';

const FILE_CHECK_INTERVAL_MS = 1000;

/**
 * Returns a text that changes whenever the file does. `stat` follows symbolic links, so this also notices when
 * Kubernetes updates a volume by swapping a link.
 */
const readFileVersion = (path: string): Promise<string> =>
  stat(path).then(
    ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
    () => 'missing',
  );

/** Looks up the location of an IP address in the latest valid database that it has found at `GEOIP_DB_PATH`. */
export class GeoIpLocator {
  readonly #path: string;
  readonly #log: Log;
  #database: GeoIpDatabase;
  #fileVersion: string;
  #warnings: string[] = [];

  /** Watches the file until `stop` aborts. */
  static async open(path: string, { log, health }: Context, stop: AbortSignal): Promise<GeoIpLocator> {
    const fileVersion = await readFileVersion(path);
    const locator = new GeoIpLocator(path, log, await GeoIpDatabase.open(path), fileVersion);
    health.add('geoip', () => locator.#warnings);
    void repeat(FILE_CHECK_INTERVAL_MS, stop, () => locator.#reloadIfChanged());
    return locator;
  }

  private constructor(path: string, log: Log, database: GeoIpDatabase, fileVersion: string) {
    this.#path = path;
    this.#log = log;
    this.#database = database;
    this.#fileVersion = fileVersion;
  }

  lookUp(ip: string | null): Geo | null {
    return ip ? this.#database.lookUp(ip) : null;
  }

  /** The `maxmind` library can watch the file itself, but a half-written file would then crash the process. */
  async #reloadIfChanged(): Promise<void> {
    const fileVersion = await readFileVersion(this.#path);
    if (fileVersion === this.#fileVersion) return;
    this.#fileVersion = fileVersion;
    try {
      this.#database = await GeoIpDatabase.open(this.#path);
      this.#warnings = [];
      this.#log.info('Read a new GeoIP database');
    } catch (error) {
      const warning = `${describeError(error)}. The database read before is still in use`;
      if (!this.#warnings.includes(warning)) this.#log.warn(warning);
      this.#warnings = [warning];
    }
  }
}
