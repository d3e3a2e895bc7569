import { Annals, freshStores, lacks, natsBus, unique } from '@annals/testkit';
import { describe, expect, test } from 'vitest';
import { withAuditContext } from '../context.ts';
import { CloudEventPublisher, NotConfirmed } from './publisher.ts';

describe.skipIf(lacks('nats', 'clickhouse', 'postgres'))('CloudEventPublisher', () => {
  test('the row has the context, and JetStream drops a resend but not the same id from another source', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    const [charts, labs] = ['clinic/charts', 'clinic/labs'].map(
      (source) => new CloudEventPublisher(bus.jetstream, { source }),
    );
    const fields = { id: 'é\r\n1', type: 'clinical.patient_record.read.v1', data: { patientId: 'p-5' } };
    const context = { actor: { id: 7, tenantId: 'north' }, ip: '192.0.2.14', userAgent: 'Tester', requestId: 'r-1' };
    const subject = `${bus.stream}.read`;

    const first = await withAuditContext(context, () => charts.publish(subject, fields));
    const again = await charts.publish(subject, first.event);
    const other = await labs.publish(subject, fields);

    expect([first, again, other].map(({ ack }) => ack.duplicate)).toEqual([false, true, false]);
    await annals.untilEvents(2);
    expect(await annals.events('producer=clinic/charts')).toMatchObject([
      {
        ...{ eventId: fields.id, eventType: 'PATIENT_RECORD_READ', occurredAt: first.event.time, dataSubjectId: 'p-5' },
        ...{ actorId: '7', tenantId: 'north', ip: '192.0.2.14', userAgent: 'Tester', metadata: { requestid: 'r-1' } },
      },
    ]);
  });

  test('refuses a bad event or subject, and throws NotConfirmed with an event that no stream stored', async () => {
    await using bus = await natsBus();
    const publisher = new CloudEventPublisher(bus.jetstream, { source: 'clinic/charts' });

    await expect(publisher.publish(bus.address, { type: 'a.b', time: 'today' })).rejects.toThrow(/^time must be/);
    await expect(publisher.publish(`${bus.address} x`, { type: 'a.b' })).rejects.toThrow('no space or wildcard');
    expect(await bus.unsettled()).toBe(0);
    const error = await publisher.publish(unique('nowhere'), { type: 'a.b', data: {} }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NotConfirmed);
    const resent = await withAuditContext({ actor: { id: 'retrier' } }, () =>
      publisher.publish(bus.address, error.event),
    );
    expect(resent.event).toEqual(error.event);
  });
});
