import type { Message } from '@annals/record';
import {
  type AuditRecord,
  asText,
  isObject,
  type Json,
  type JsonObject,
  member,
  parseJson,
  Rejected,
  setMember,
} from '@annals/record';
import { z } from 'zod';
import { changesIn } from '../changes.ts';
import { firstText, keysOf, plainText } from '../derive.ts';
import { finish } from '../draft.ts';
import type { Rules } from '../rules.ts';
import { anyJson, anyObject, check, id, must, name, optionalId, optionalText, time } from '../schema.ts';
import { isJsonType } from './binary-mode.ts';
import { kindOf } from './catalogue.ts';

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

/** What a column holds isn't repeated in `metadata`. `type` is, since `eventType` may be the catalogue's name for it. */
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
  if (!isJsonType(datacontenttype)) return { base64 };
  return base64 === '' ? null : parseJson(Buffer.from(base64, 'base64'), 'data_base64');
}

function dataSubjectIn(data: Json, paths: Rules['dataSubjectPaths']): string | null {
  for (const path of paths) {
    const found = plainText(path.reduce<Json | undefined>(member, data));
    if (found !== null) return found;
  }
  return null;
}

export function readCloudEvent(json: Json, message: Message, rules: Rules): AuditRecord {
  const whole = check(anyObject, json);
  const event = check(attributes, whole);
  const rawData = dataOf(event);
  const data = rules.redactor.value(rawData);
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
      // The tenant decides the row's id and who may read it, so no redaction setting may hide it.
      tenantId: event.tenantid ?? asText(member(rawData, 'tenantId')),
      actorId: event.actorid ?? firstText(data, ['actorId', 'requestedBy']),
      resource,
      resourceId,
      dataSubjectId: dataSubjectIn(data, rules.dataSubjectPaths) ?? (resource === 'patient_record' ? resourceId : null),
      purpose: plainText(member(data, 'purpose')),
      recipient: plainText(member(data, 'recipient')),
      ip: member(data, 'ip'),
      userAgent: plainText(member(data, 'userAgent')),
      changes: isObject(data) ? changesIn(data) : null,
      redactedPayload: data,
      metadata: metadataOf(whole),
    },
    rules,
  );
}
