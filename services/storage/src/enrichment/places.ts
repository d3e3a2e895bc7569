import { stat } from 'node:fs/promises';
import type { Geo } from '@annals/record';
import { type Context, describeError, type Log, repeat } from '@annals/runtime';
import { GeoIpDatabase } from './atlas.ts';

const LOOK_EVERY_MS = 1000;

/** It follows links, so it also sees the swap by which Kubernetes updates a volume. */
const editionOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
    () => 'missing',
  );

/** Tells where an address is, from the newest good file at `GEOIP_DB_PATH`. */
export class Places {
  readonly #path: string;
  readonly #log: Log;
  #atlas: GeoIpDatabase;
  #edition: string;
  #warnings: string[] = [];

  /** Watches the file until `stop` aborts. */
  static async open(path: string, { log, health }: Context, stop: AbortSignal): Promise<Places> {
    const edition = await editionOf(path);
    const places = new Places(path, log, await GeoIpDatabase.open(path), edition);
    health.add('geoip', () => places.#warnings);
    void repeat(LOOK_EVERY_MS, stop, () => places.#renew());
    return places;
  }

  private constructor(path: string, log: Log, atlas: GeoIpDatabase, edition: string) {
    this.#path = path;
    this.#log = log;
    this.#atlas = atlas;
    this.#edition = edition;
  }

  of(ip: string | null): Geo | null {
    return ip ? this.#atlas.of(ip) : null;
  }

  /** The library can watch too, but a file that is half written would then end the process. */
  async #renew(): Promise<void> {
    const edition = await editionOf(this.#path);
    if (edition === this.#edition) return;
    this.#edition = edition;
    try {
      this.#atlas = await GeoIpDatabase.open(this.#path);
      this.#warnings = [];
      this.#log.info('Read a new GeoIP database');
    } catch (error) {
      const warning = `${describeError(error)}. The database read before is still in use`;
      if (!this.#warnings.includes(warning)) this.#log.warn(warning);
      this.#warnings = [warning];
    }
  }
}
