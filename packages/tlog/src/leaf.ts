// A leaf is what the ledger keeps about one delivery of one row. Sealed trees depend on every byte that is hashed
// here, so these encodings can never change.
import { hash } from 'node:crypto';
import { type Channel, type Device, type Format, type Geo, memoize } from '@annals/record';
import { type Hash, hashLeaf } from './merkle.ts';

export interface Leaf {
  /** 32 random hex digits. A proof reveals other rows' hashes, and the salt stops a reader from guessing those rows. */
  salt: string;
  /** The row's id, as 32 hex digits. */
  id: string;
  /** Milliseconds since 1970. */
  occurredAt: number;
  factsHash: Hash;
  retentionMonths: number;
  /** Microseconds since 1970. */
  receivedAt: number;
  /** The hash of the row's `Arrival`. */
  receiptHash: Hash;
}

/** How a row reached Annals, and what Annals looked up about it then. A proof calls this the row's `receipt`. */
export interface Arrival {
  format: Format;
  channel: Channel;
  address: string | null;
  geo: Geo | null;
  device: Device | null;
}

export function hashRowLeaf({ salt, id, occurredAt, factsHash, retentionMonths, receivedAt, receiptHash }: Leaf): Hash {
  return hashLeaf(`${salt} ${id} ${occurredAt} ${factsHash} ${retentionMonths} ${receivedAt} ${receiptHash}`);
}

/** Returns the text that is hashed. Values are normalised as storing them does, so a stored row gives the same text. */
export function serializeArrival({ format, channel, address, geo, device }: Arrival): string {
  const place = [geo?.country, geo?.region, geo?.city];
  const agent = [device?.type, device?.browser, device?.browserVersion, device?.os, device?.osVersion];
  return JSON.stringify([format, channel, address, ...place, ...agent].map((part) => part?.toWellFormed() || null));
}

const hashTextCached = memoize((text) => hash('sha256', text));

export const hashArrival = (arrival: Arrival): Hash => hashTextCached(serializeArrival(arrival));
