import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { freePort } from '@annals/embedded';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

/** With these variables and an endpoint, the AWS SDK doesn't look anywhere else for credentials or a region. */
export const AWS_ENV = {
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_EC2_METADATA_DISABLED: 'true',
} as const;

export interface AwsStandIn extends Disposable {
  env: { AWS_ENDPOINT: string };
}

type AwsResponse = [status: number, body?: string];

/** Builds an error response in S3's format. */
export const s3Error = (status: number, code: string): AwsResponse => [status, `<Error><Code>${code}</Code></Error>`];

/** Starts a mock of AWS, for the cases that the emulator lacks: permissions, encryption keys and archived objects. */
export async function awsStandIn(
  respond: (request: IncomingMessage, body: string) => AwsResponse,
): Promise<AwsStandIn> {
  const server = createServer(async (request, response) => {
    const [status, body] = respond(request, await text(request));
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: { AWS_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/** Starts fauxqs, which emulates SQS, SNS and S3 in memory. */
export async function startSqs(): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('sqs'), freePort()]);
  const args = [fileURLToPath(new URL('./sqs-process.ts', import.meta.url)), `${port}`];
  return runProgram({ address: `http://127.0.0.1:${port}`, folder, command: process.execPath, args, ready: /ready/ });
}
