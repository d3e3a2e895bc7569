import { isIPv4, isIPv6, SocketAddress } from 'node:net';

const IN_BRACKETS = /^\[(.*)\](?::\d+)?$/;
const IPV4_WITH_PORT = /^((?:::ffff:)?\d+\.\d+\.\d+\.\d+):\d+$/i;
const MAPPED_IPV4 = /^::ffff:(?=\d+\.)/;
const MAX_HOP_LENGTH = 128;

/**
 * Extracts the client's IP address from a text that a server or proxy wrote, such as an `X-Forwarded-For` list or an
 * address with a port. Each address has one canonical form, so that a filter can match it. Returns `null` if the first
 * item of the text is not an address.
 */
export function parseIp(text: string): string | null {
  if (isIPv4(text)) return text;
  const firstHop = (text.split(',', 1)[0] ?? '').trim();
  if (firstHop.length > MAX_HOP_LENGTH) return null;
  const address = IN_BRACKETS.exec(firstHop)?.[1] ?? IPV4_WITH_PORT.exec(firstHop)?.[1] ?? firstHop;
  if (isIPv4(address)) return address;
  if (!isIPv6(address)) return null;
  const withoutZone = address.replace(/%.*/, '');
  return new SocketAddress({ address: withoutZone, family: 'ipv6' }).address.replace(MAPPED_IPV4, '');
}
