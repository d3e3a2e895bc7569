import type { Settings, TlsPeer } from './definitions.ts';

/** PEM texts, under the names that `node:tls` uses. No option turns off the check of the server's certificate. */
export interface TlsOptions {
  ca?: string;
  cert?: string;
  key?: string;
}

/** Returns `undefined` if no TLS file is set for this store or bus. */
export function getTlsOptions(peer: TlsPeer, settings: Settings): TlsOptions | undefined {
  const ca = settings[`ANNALS_${peer}_TLS_CA_FILE`];
  const cert = settings[`ANNALS_${peer}_TLS_CERT_FILE`];
  const key = settings[`ANNALS_${peer}_TLS_KEY_FILE`];
  return ca || cert ? { ...(ca && { ca }), ...(cert && key && { cert, key }) } : undefined;
}
