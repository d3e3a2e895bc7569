import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { freePort } from '@annals/embedded';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

/** With these and an endpoint, the AWS SDK looks nowhere else for anything. */
export const AWS_ENV = {
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_EC2_METADATA_DISABLED: 'true',
} as const;

export interface AwsStandIn extends Disposable {
  env: { AWS_ENDPOINT: string };
}

type AwsAnswer = [status: number, body?: string];

/** An error as S3 sends it. */
export const s3Error = (status: number, code: string): AwsAnswer => [status, `<Error><Code>${code}</Code></Error>`];

/** Answers as AWS does where the emulator can't: it has no permissions, keys or archives. */
export async function awsStandIn(answer: (request: IncomingMessage, body: string) => AwsAnswer): Promise<AwsStandIn> {
  const server = createServer(async (request, response) => {
    const [status, body] = answer(request, await text(request));
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: { AWS_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/** fauxqs, which emulates SQS, SNS and S3 in memory. */
export async function startSqs(): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('sqs'), freePort()]);
  const args = [fileURLToPath(new URL('./sqs-process.ts', import.meta.url)), `${port}`];
  return runProgram({ address: `http://127.0.0.1:${port}`, folder, command: process.execPath, args, ready: /ready/ });
}
