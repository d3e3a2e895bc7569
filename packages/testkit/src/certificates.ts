import { join } from 'node:path';
import { program, run } from './servers/install.ts';
import { removeFolder, scratchFolder } from './servers/program.ts';

export interface Certificates extends AsyncDisposable {
  /** These are paths of PEM files. `cert` is valid both for a server on 127.0.0.1 and for a client. */
  ca: string;
  cert: string;
  key: string;
  /** Returns the three paths as the TLS settings for one peer, such as `NATS`. */
  env(peer: string): Record<string, string>;
}

/** Creates a certificate authority, and a certificate that it has signed. */
export async function certificates(): Promise<Certificates> {
  const openssl = await program('openssl');
  const cwd = await scratchFolder('tls');
  const make = (name: string, extraArgs: string): Promise<unknown> => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    return run(openssl, `${request} -keyout ${name}.key -out ${name}.pem ${extraArgs}`.split(' '), { cwd });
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
