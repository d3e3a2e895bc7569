import assert from 'node:assert/strict';
import { type SqsBus, times } from '@annals/testkit';
import { DeleteMessageBatchCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { measureSeconds } from '../rounds.ts';

const LOOPS = 16;

/** Drains the queue with loops that only receive and delete, and returns the messages deleted per second. */
export async function measureReceiveAndDelete(bus: SqsBus, count: number): Promise<number> {
  const { sqs, queueUrl: QueueUrl } = bus;
  let deleted = 0;
  async function loop(): Promise<void> {
    for (;;) {
      const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
      if (Messages.length === 0) return;
      const Entries = Messages.map(({ ReceiptHandle }, at) => ({ Id: `${at}`, ReceiptHandle }));
      const { Successful = [] } = await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
      deleted += Successful.length;
    }
  }
  const seconds = await measureSeconds(() => Promise.all(times(LOOPS, loop)));
  assert.deepEqual([deleted, await bus.unsettled()], [count, 0]);
  return count / seconds;
}
