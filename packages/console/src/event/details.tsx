import type { ReactNode } from 'react';
import type { Row } from '../api/types.ts';
import { Time } from '../time/time.tsx';
import { formatNumber } from '../ui/format.ts';
import { DescriptionList, DrawerSection } from '../ui/layout.tsx';

const OUTCOMES = { success: 'Success', failure: 'Failure' } as const;

const countries = new Intl.DisplayNames('en', { type: 'region' });

const joinPresent = (parts: readonly (string | number | null | undefined)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

function describeLocation({ geo }: Row): string {
  const country = geo?.country && /^[A-Z]{2}$/.test(geo.country) ? countries.of(geo.country) : geo?.country;
  return joinPresent([geo?.city, geo?.region, country], ', ');
}

function describeDevice({ device }: Row): string {
  if (!device) return '';
  const { browser, browserVersion, os, osVersion, type } = device;
  const software = joinPresent(
    [joinPresent([browser, browserVersion], ' '), joinPresent([os, osVersion], ' ')],
    ' on ',
  );
  return joinPresent([software, type], ', ');
}

export function Details({ row }: { row: Row }): ReactNode {
  const device = describeDevice(row);
  return (
    <>
      <div className="columns">
        <DrawerSection title="Who">
          <DescriptionList
            items={{
              Actor: row.actorId ?? 'Not stated',
              Email: row.actorEmail,
              Kind: row.actorType,
              Through: row.source,
              Address: row.ip,
              Location: describeLocation(row),
              Device: device || row.userAgent,
            }}
          />
        </DrawerSection>
        <DrawerSection title="What">
          <DescriptionList
            items={{
              Type: row.eventType,
              Resource: joinPresent([row.resource, row.resourceId], ' '),
              Name: row.subject,
              Entities: row.entityCount > 1 && formatNumber(row.entityCount),
              About: row.dataSubjectId,
              Purpose: row.purpose,
              'Disclosed to': row.recipient,
              Request: joinPresent([row.method, row.path ?? row.route], ' '),
              Status: row.statusCode,
              Outcome: row.outcome && OUTCOMES[row.outcome],
            }}
          />
        </DrawerSection>
      </div>
      <DrawerSection title="Where it came from">
        <DescriptionList
          items={{
            Tenant: row.tenantId,
            Project: row.projectId,
            Vendor: row.vendorId,
            Producer: row.producer,
            'Event id': row.eventId,
            Channel: joinPresent([row.channel, row.address], ' · '),
            Received: <Time at={row.receivedAt} as="exact" />,
          }}
        />
      </DrawerSection>
    </>
  );
}
