import type { ReceivedMessage } from '@annals/ingest';
import type { Message } from '@aws-sdk/client-sqs';

/** Times are from `performance.now()`. */
export interface SqsAckHandle {
  receiptHandle: string;
  receivedAt: number;
  /** When the message's visibility timeout last started. */
  renewedAt: number;
}

/** Gives an SQS message the shape that the delivery loop takes. */
export function toReceivedMessage(
  { Body = '', MessageId = '', ReceiptHandle = '', Attributes }: Message,
  queueName: string,
  receivedAt: number,
): ReceivedMessage<SqsAckHandle> {
  return {
    message: { body: Buffer.from(Body), brokerTime: Number(Attributes?.SentTimestamp) || undefined },
    address: queueName,
    position: MessageId,
    attempts: Number(Attributes?.ApproximateReceiveCount ?? 1),
    ackHandle: { receiptHandle: ReceiptHandle, receivedAt, renewedAt: receivedAt },
  };
}
