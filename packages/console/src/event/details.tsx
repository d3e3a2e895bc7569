import type { ReactNode } from 'react';
import type { Row } from '../api/types.ts';
import { Time } from '../time/time.tsx';
import { count } from '../ui/figures.ts';
import { Facts, Part } from '../ui/page.tsx';

const OUTCOMES = { success: 'Success', failure: 'Failure' } as const;

const countries = new Intl.DisplayNames('en', { type: 'region' });

const joined = (parts: readonly (string | number | null | undefined)[], between: string): string =>
  parts.filter(Boolean).join(between);

function placeOf({ geo }: Row): string {
  const country = geo?.country && /^[A-Z]{2}$/.test(geo.country) ? countries.of(geo.country) : geo?.country;
  return joined([geo?.city, geo?.region, country], ', ');
}

function deviceOf({ device }: Row): string {
  if (!device) return '';
  const { browser, browserVersion, os, osVersion, type } = device;
  const software = joined([joined([browser, browserVersion], ' '), joined([os, osVersion], ' ')], ' on ');
  return joined([software, type], ', ');
}

export function Details({ row }: { row: Row }): ReactNode {
  const device = deviceOf(row);
  return (
    <>
      <div className="columns">
        <Part title="Who">
          <Facts
            of={{
              Actor: row.actorId ?? 'Not stated',
              Email: row.actorEmail,
              Kind: row.actorType,
              Through: row.source,
              Address: row.ip,
              Location: placeOf(row),
              Device: device || row.userAgent,
            }}
          />
        </Part>
        <Part title="What">
          <Facts
            of={{
              Type: row.eventType,
              Resource: joined([row.resource, row.resourceId], ' '),
              Name: row.subject,
              'Entities': row.entityCount > 1 && count(row.entityCount),
              About: row.dataSubjectId,
              Purpose: row.purpose,
              'Disclosed to': row.recipient,
              Request: joined([row.method, row.path ?? row.route], ' '),
              Status: row.statusCode,
              Outcome: row.outcome && OUTCOMES[row.outcome],
            }}
          />
        </Part>
      </div>
      <Part title="Where it came from">
        <Facts
          of={{
            Tenant: row.tenantId,
            Project: row.projectId,
            Vendor: row.vendorId,
            Producer: row.producer,
            'Event id': row.eventId,
            Channel: joined([row.channel, row.address], ' · '),
            Received: <Time at={row.receivedAt} as="exact" />,
          }}
        />
      </Part>
    </>
  );
}
