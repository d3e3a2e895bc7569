// Two clinics' staff read charts, and their admin looks after accounts.
import { SeededRandom } from '../lot.ts';
import { BROWSERS, numbered, type Publisher } from './publisher.ts';

const CLINICS = [
  {
    tenantid: 'clinic-north',
    patients: numbered('pat_', 1040, 48),
    staff: ['doctor_12', 'nurse_7', 'nurse_21', 'doctor_4', 'billing_3'],
  },
  { tenantid: 'clinic-south', patients: numbered('pat_', 2200, 24), staff: ['doctor_31', 'nurse_35', 'reception_2'] },
];
const CHARTS = ['patient_record', 'clinical_note', 'lab_result', 'medication'];
const DISCLOSURES = [
  { purpose: 'referral', recipient: 'Regional hospital, cardiology' },
  { purpose: 'insurance claim', recipient: 'Health insurer' },
  { purpose: 'public health', recipient: 'Disease registry' },
];

function event(
  lot: SeededRandom,
  time: string,
  type: string,
  actorid: string,
  data: object,
  tenantid = 'clinic-north',
): object {
  const desk = new SeededRandom(actorid);
  const from = { ip: `192.0.2.${10 + desk.below(200)}`, userAgent: desk.of(BROWSERS) };
  const source = `clinic/${type.split('.')[0]}`;
  return { specversion: '1.0', id: lot.uuid(), source, type, time, tenantid, actorid, data: { ...data, ...from } };
}

function read(lot: SeededRandom, time: string): object {
  const { tenantid, patients, staff } = lot.of(CLINICS);
  const [actor, chart, patientId] = [lot.of(staff), lot.of(CHARTS), lot.of(patients)];
  const why =
    lot.below(12) === 0 ? lot.of(DISCLOSURES) : { purpose: actor.startsWith('billing') ? 'payment' : 'treatment' };
  const which = chart !== 'patient_record' && { id: `${patientId}/${1 + lot.below(9)}` };
  return event(lot, time, `charts.${chart}.read.v1`, actor, { patientId, ...which, ...why }, tenantid);
}

export const clinic: Publisher = {
  channel: 'nats',
  format: 'cloudevents',
  address: 'demo.clinic.>',
  hourly: 7,
  ordinary: (lot, time) => [read(lot, time)],
  rare: {
    2: (lot, time) => [
      event(lot, time, 'iam.user.suspended.v1', 'admin_1', {
        userId: 'locum_9',
        previousStatus: 'active',
        newStatus: 'suspended',
        reason: 'Contract ended',
      }),
    ],
    6: (lot, time) => [{ ...read(lot, time), time: time.slice(0, 19) }],
    11: (lot, time) => [
      event(lot, time, 'iam.role.updated.v1', 'admin_1', {
        roleId: 'nurse',
        previousPermissions: ['chart:read'],
        newPermissions: ['chart:read', 'medication:write'],
      }),
    ],
    17: (lot, time) => [
      event(lot, time, 'config.tenant_config.changed.v1', 'admin_1', {
        id: 'session',
        previousIdleMinutes: 30,
        newIdleMinutes: 10,
      }),
    ],
    20: (lot, time) => [{ ...read(lot, time), time: `2126${time.slice(4)}` }],
    24: (lot, time) => [{ ...read(lot, time), time: time.slice(0, 19) }],
  },
};
