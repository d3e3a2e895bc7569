// Import this file lazily: Scalar's package holds its 5 MB script in a string.
import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import scalar from '@scalar/fastify-api-reference';
import { fastify } from 'fastify';

export interface ScalarScript {
  plain: Buffer;
  gzipped: Buffer;
  etag: string;
}

/**
 * Gets Scalar's browser script. The package offers the script only through its Fastify plugin, so the plugin runs on an
 * instance that never listens. On the real server it would load at every start, add routes that declare no scope, and
 * redirect to a path that lacks a proxy's prefix.
 */
export async function loadScalarScript(): Promise<ScalarScript> {
  await using host = fastify();
  await host.register(scalar, { routePrefix: '/scalar', configuration: { url: 'openapi.json' } });
  const { statusCode, rawPayload: plain } = await host.inject('/scalar/js/scalar.js');
  if (statusCode !== 200) throw new Error("Scalar's plugin no longer serves its script at js/scalar.js");
  return { plain, gzipped: await promisify(gzip)(plain), etag: `W/"${hash('sha256', plain, 'base64url')}"` };
}
