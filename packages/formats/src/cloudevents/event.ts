// The decoder for the `cloudevents` format.
import type { Message } from '@annals/record';
import {
  type ActorType,
  type AuditRecord,
  asText,
  type Json,
  type JsonObject,
  member,
  Rejected,
  setMember,
} from '@annals/record';
import { z } from 'zod';
import { changesIn } from '../changes.ts';
import { firstText, keysOf, plainText } from '../derive.ts';
import { finish } from '../draft.ts';
import type { Rules } from '../rules.ts';
import { anyJson, anyObject, check, id, must, name, optionalId, optionalText, time } from '../schema.ts';
import { kindOf } from './catalogue.ts';
import { dataFromBytes, interpretData } from './data.ts';
import { findDataSubject } from './data-subject.ts';

const attributes = z.object({
  specversion: z.literal('1.0'),
  id,
  source: name,
  type: name,
  time: time.nullish(),
  subject: optionalId,
  tenantid: optionalId,
  actorid: optionalId,
  datacontenttype: optionalText,
  data: anyJson.optional(),
  data_base64: z.base64(must('be base64')).nullish(),
});

/**
 * These attributes are left out of `metadata`, because other facts hold them (or, for `specversion`, it never varies).
 * `type` stays in `metadata`, because `eventType` may hold the catalogue's name in its place.
 */
const TAKEN = new Set(['specversion', 'id', 'source', 'time', 'subject', 'tenantid', 'actorid', 'data', 'data_base64']);

function metadataOf(event: JsonObject): JsonObject {
  const metadata: JsonObject = {};
  for (const key of Object.keys(event)) {
    const value = event[key] ?? null;
    if (value !== null && !TAKEN.has(key)) setMember(metadata, key, value);
  }
  return metadata;
}

function dataOf({ data = null, data_base64: base64, datacontenttype }: z.output<typeof attributes>): Json {
  if (typeof base64 !== 'string') return data;
  if (data !== null) throw new Rejected('invalid_message', 'data_base64 must be absent when data is present');
  return dataFromBytes(Buffer.from(base64, 'base64'), datacontenttype, 'data_base64');
}

/**
 * Maps the `authtype` of the Auth Context extension to an actor type. The values for users, such as `app_user`, are not
 * listed, because any actor with an id is a `user` by default.
 */
const ACTOR_TYPES_BY_AUTH_TYPE = new Map<Json | undefined, ActorType>([
  ['service_account', 'system'],
  ['api_key', 'system'],
  ['system', 'system'],
  ['unauthenticated', 'anonymous'],
]);

function statusCodeIn(data: Json): number | null {
  const text = firstText(data, ['statusCode', 'status_code', 'httpStatus']);
  return text !== null && /^[1-5]\d\d$/.test(text) ? Number(text) : null;
}

export function readCloudEvent(json: Json, message: Message, rules: Rules): AuditRecord {
  const whole = check(anyObject, json);
  const event = check(attributes, whole);
  const { redactor } = rules;
  const { payload: rawPayload, facts: rawData } = interpretData(dataOf(event), event.datacontenttype);
  const labelled = redactor.labelledBy([event.subject]);
  const data = redactor.value(rawData, labelled);
  const { eventType, resource } = kindOf(message.subject, event.type);
  const keys = keysOf(resource ?? '');
  const resourceId = event.subject ?? firstText(data, [keys.id, keys.firstWordId, 'id']);

  return finish(
    {
      format: 'cloudevents',
      identity: [event.source, event.id],
      eventId: event.id,
      eventType,
      producer: event.source,
      occurredAt: event.time ?? message.brokerTime ?? null,
      // The tenant decides the row's id and who may read the row. We read it from the unredacted data, so that no
      // redaction setting can hide it.
      tenantId: event.tenantid ?? asText(member(rawData, 'tenantId')),
      actorId: event.actorid ?? asText(member(whole, 'authid')) ?? firstText(data, ['actorId', 'requestedBy']),
      actorType: event.actorid === null ? ACTOR_TYPES_BY_AUTH_TYPE.get(member(whole, 'authtype')) : null,
      resource,
      resourceId,
      dataSubjectId:
        findDataSubject(data, rules.dataSubjectPaths) ?? (resource === 'patient_record' ? resourceId : null),
      purpose: plainText(member(data, 'purpose')),
      recipient: plainText(member(data, 'recipient')),
      statusCode: statusCodeIn(data),
      ip: member(data, 'ip'),
      userAgent: plainText(member(data, 'userAgent')),
      changes: changesIn(rawData, data),
      redactedPayload: rawPayload === rawData ? data : redactor.value(rawPayload, labelled),
      metadata: metadataOf(whole),
    },
    rules,
  );
}
