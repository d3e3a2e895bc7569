// A day at a made-up company, in each of the four formats. Times count back from now, since retention applies to them.
import { randomUUID } from 'node:crypto';
import type { Format } from '@annals/record';

const minutesAgo = (minutes: number): string => new Date(Date.now() - minutes * 60_000).toISOString();

function uuidV7(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

function clinicEvent(minutes: number, type: string, actorid: string, data: object): object {
  const envelope = { specversion: '1.0', id: randomUUID(), source: 'demo/clinic', tenantid: 'clinic-north' };
  return { ...envelope, type, time: minutesAgo(minutes), actorid, data };
}

function courseChange(minutes: number, operation: string, oldValues: object | null, newValues: object): object {
  const where = { entityName: 'courses', entityId: '310', userId: '18', ip: '192.0.2.14' };
  return { ...where, operation, oldValues, newValues, timestamp: minutesAgo(minutes) };
}

function keysDeleted(minutes: number, keyNames: string[]): object {
  return {
    id: randomUUID(),
    type: 'audit_log.event',
    timestamp: minutesAgo(minutes),
    metadata: { schemaVersion: '2', producedBy: 'demo-editor', originatedFrom: 'demo-editor' },
    payload: {
      auditEventId: uuidV7(),
      occurredAt: minutesAgo(minutes),
      event: { group: 'project', type: 'keys.deleted', schemaVersion: 1 },
      initiator: { type: 'USER', uuid: randomUUID(), metadata: { web: null } },
      team: { uuid: randomUUID() },
      project: { uuid: randomUUID(), branch: null },
      entityType: 'key',
      entities: keyNames.map((keyName, index) => ({ id: `${990 + index}`, context: { keyName } })),
    },
  };
}

function shopEvent(minutes: number, eventType: string, payload: object): object {
  const who = { tenantId: 'shop', producer: 'demo-shop', source: 'admin-portal', actorType: 'admin', actorId: 'adm_2' };
  return { ...who, eventId: randomUUID(), eventType, occurredAt: minutesAgo(minutes), payload };
}

export function samples(): Record<Format, object[]> {
  return {
    cloudevents: [
      clinicEvent(4, 'clinical.patient_record.read.v1', 'usr_nurse_7', { patientId: 'pat_5', purpose: 'treatment' }),
      clinicEvent(95, 'iam.user.suspended.v1', 'usr_admin_3', {
        userId: 'usr_12',
        previousStatus: 'active',
        newStatus: 'suspended',
        reason: 'left the clinic',
      }),
    ],
    'entity-audited': [
      courseChange(9, 'UPDATE', { room: 'B2', doorPin: '1180' }, { room: 'C7', doorPin: '4471' }),
      courseChange(400, 'INSERT', null, { name: 'Algebra', room: 'B2' }),
    ],
    audi: [keysDeleted(15, ['checkout.title', 'checkout.total', 'checkout.pay'])],
    native: [
      shopEvent(22, 'order.updated', { orderId: 'ord_81', orderNumber: 1081, previousStatus: 'paid', status: 'sent' }),
      shopEvent(610, 'inventory.adjusted', { id: 'sku_4', quantityDelta: -3, reason: 'damaged' }),
    ],
  };
}
