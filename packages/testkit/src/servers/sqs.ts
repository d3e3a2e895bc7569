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

/** fauxqs, which emulates SQS, SNS and S3 in memory. */
export async function startSqs(): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('sqs'), freePort()]);
  const args = [fileURLToPath(new URL('./sqs-process.ts', import.meta.url)), `${port}`];
  return runProgram({ address: `http://127.0.0.1:${port}`, folder, command: process.execPath, args, ready: /ready/ });
}
