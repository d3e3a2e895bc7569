// What the ledger keeps of one delivery of one row. Sealed trees depend on every byte of this.
import { hash } from 'node:crypto';
import { type Channel, type Device, type Format, type Geo, remember } from '@annals/record';
import { type Hash, hashLeaf } from './merkle.ts';

export interface Leaf {
  /** 32 random hex digits. A proof shows other rows' hashes, which could be guessed at without it. */
  salt: string;
  /** The row's, as 32 hex digits. */
  id: string;
  /** Milliseconds since 1970. */
  occurredAt: number;
  factsHash: Hash;
  retentionMonths: number;
  /** Microseconds since 1970. */
  receivedAt: number;
  receiptHash: Hash;
}

export interface Arrival {
  format: Format;
  channel: Channel;
  address: string | null;
  geo: Geo | null;
  device: Device | null;
}

export function hashOfLeaf({ salt, id, occurredAt, factsHash, retentionMonths, receivedAt, receiptHash }: Leaf): Hash {
  return hashLeaf(`${salt} ${id} ${occurredAt} ${factsHash} ${retentionMonths} ${receivedAt} ${receiptHash}`);
}

/** All of a receipt but its time, as it reads once it is stored. */
export function serializeArrival({ format, channel, address, geo, device }: Arrival): string {
  const place = [geo?.country, geo?.region, geo?.city];
  const agent = [device?.type, device?.browser, device?.browserVersion, device?.os, device?.osVersion];
  return JSON.stringify([format, channel, address, ...place, ...agent].map((part) => part?.toWellFormed() || null));
}

const hashOfText = remember((text) => hash('sha256', text));

export const hashArrival = (receipt: Arrival): Hash => hashOfText(serializeArrival(receipt));
