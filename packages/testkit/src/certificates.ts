import { join } from 'node:path';
import { program, run } from './servers/install.ts';
import { removeFolder, scratchFolder } from './servers/program.ts';

export interface Certificates extends AsyncDisposable {
  /** Paths of PEM files. The one certificate serves for 127.0.0.1 and as a client's. */
  ca: string;
  cert: string;
  key: string;
  /** The three as the settings of one peer, such as `NATS`. */
  env(peer: string): Record<string, string>;
}

/** A new authority, and a certificate from it. */
export async function certificates(): Promise<Certificates> {
  const openssl = await program('openssl');
  const cwd = await scratchFolder('tls');
  const make = (name: string, more: string): Promise<unknown> => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    return run(openssl, `${request} -keyout ${name}.key -out ${name}.pem ${more}`.split(' '), { cwd });
  };
  await make('ca', '-addext keyUsage=keyCertSign');
  await make(
    'annals',
    '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE',
  );
  const [ca, cert, key] = [join(cwd, 'ca.pem'), join(cwd, 'annals.pem'), join(cwd, 'annals.key')];
  return {
    ca,
    cert,
    key,
    env: (peer) => ({
      [`ANNALS_${peer}_TLS_CA_FILE`]: ca,
      [`ANNALS_${peer}_TLS_CERT_FILE`]: cert,
      [`ANNALS_${peer}_TLS_KEY_FILE`]: key,
    }),
    [Symbol.asyncDispose]: () => removeFolder(cwd),
  };
}
