import { randomUUID } from 'node:crypto';
import { bytesOf, cloudEvent, minutesAgo } from '@annals/testkit';

const TYPES = ['clinical.patient_record.read.v1', 'iam.user.updated.v1', 'clinical.lab_result.read.v1'];

export const eventOf = (number: number): Buffer =>
  bytesOf(
    cloudEvent({
      id: randomUUID(),
      type: TYPES[number % TYPES.length],
      time: minutesAgo(number / 10),
      tenantid: `tenant_${Math.floor(Math.random() ** 3 * 50)}`,
      actorid: `user_${number % 977}`,
      data: {
        patientId: `patient_${number % 20_011}`,
        purpose: 'treatment',
        ip: `198.51.100.${number % 250}`,
        userAgent: 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
        previousStatus: 'draft',
        newStatus: 'final',
      },
    }),
  );
