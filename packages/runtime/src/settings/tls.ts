import type { TlsPeer } from './definitions.ts';
import type { Settings } from './read.ts';

/** PEM texts, named as `node:tls` takes them. The peer's certificate is always checked. */
export interface Tls {
  ca?: string;
  cert?: string;
  key?: string;
}

/** `undefined` if none of the peer's files is set. */
export function tlsFor(peer: TlsPeer, settings: Settings): Tls | undefined {
  const ca = settings[`ANNALS_${peer}_TLS_CA_FILE`];
  const cert = settings[`ANNALS_${peer}_TLS_CERT_FILE`];
  const key = settings[`ANNALS_${peer}_TLS_KEY_FILE`];
  return ca || cert ? { ...(ca && { ca }), ...(cert && key && { cert, key }) } : undefined;
}
