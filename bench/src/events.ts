import { randomUUID } from 'node:crypto';
import { bytesOf, cloudEvent, minutesAgo, native } from '@annals/testkit';

const TYPES = ['clinical.patient_record.read.v1', 'iam.user.updated.v1', 'clinical.lab_result.read.v1'];

export const USER_AGENT = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';

function partsOf(number: number): Record<'id' | 'time' | 'tenant' | 'actor', string> & { type?: string; data: object } {
  return {
    id: randomUUID(),
    type: TYPES[number % TYPES.length],
    time: minutesAgo(number / 10),
    tenant: `tenant_${Math.floor(Math.random() ** 3 * 50)}`,
    actor: `user_${number % 977}`,
    data: {
      patientId: `patient_${number % 20_011}`,
      purpose: 'treatment',
      previousStatus: 'draft',
      newStatus: 'final',
    },
  };
}

const clientOf = (number: number): object => ({ ip: `198.51.100.${number % 250}`, userAgent: USER_AGENT });

export function eventOf(number: number): Buffer {
  const { id, type, time, tenant, actor, data } = partsOf(number);
  return bytesOf(
    cloudEvent({ id, type, time, tenantid: tenant, actorid: actor, data: { ...data, ...clientOf(number) } }),
  );
}

/** The same event as a `native` entry. */
export function entryOf(number: number): Buffer {
  const { id, type, time, tenant, actor, data } = partsOf(number);
  const facts = { eventId: id, eventType: type, occurredAt: time, tenantId: tenant, actorId: actor };
  return bytesOf(native({ ...facts, producer: 'clinic/identity', ...clientOf(number), payload: data }));
}
