import { type Json, member, parseJson, Rejected } from '@annals/record';

/** The command inside whatever it travelled in. */
export function unwrap(body: Json): Json {
  const notified = member(body, 'Type') === 'Notification' ? member(body, 'Message') : undefined;
  const json =
    typeof notified === 'string' ? parseJson(Buffer.from(notified), 'Message, in the SNS notification,') : body;
  if (member(json, 'payloadRef')) {
    throw new Rejected('payload_unavailable', 'payloadRef points at a store that is not configured');
  }
  return json;
}
