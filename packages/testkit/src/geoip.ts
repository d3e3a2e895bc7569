// Writes small databases in MaxMind's format, because the licence of a real one forbids redistributing it.

export interface Place {
  country?: string;
  region?: string;
  city?: string;
}

type Value = string | number | Value[] | { [key: string]: Value | undefined };

const FIELD_TYPES = { text: 2, uint32: 6, map: 7, array: 11 };
const METADATA_MARK = Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1');
const SEPARATOR_BYTES = 16;

function encodeFieldHeader(kind: number, size: number): Buffer {
  const short = Math.min(size, 29);
  const first = kind > 7 ? [short, kind - 7] : [(kind << 5) | short];
  return Buffer.from(short === 29 ? [...first, size - 29] : first);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function encode(value: Value): Buffer {
  if (typeof value === 'string')
    return Buffer.concat([encodeFieldHeader(FIELD_TYPES.text, Buffer.byteLength(value)), Buffer.from(value)]);
  if (typeof value === 'number') return Buffer.concat([encodeFieldHeader(FIELD_TYPES.uint32, 4), uint32(value)]);
  if (Array.isArray(value))
    return Buffer.concat([encodeFieldHeader(FIELD_TYPES.array, value.length), ...value.map(encode)]);
  const members = Object.entries(value).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  return Buffer.concat([encodeFieldHeader(FIELD_TYPES.map, members.length), ...members.flat().map(encode)]);
}

function encodePlace({ country, region, city }: Place): Buffer {
  return encode({
    country: country && { iso_code: country },
    subdivisions: region && [{ names: { en: region } }],
    city: city && { names: { en: city } },
  });
}

/** Returns a network's prefix bits, which are its path through the search tree. An IPv6 address must end in `::`. */
function parsePrefixBits(network: string, ipVersion: number): number[] {
  const [address = '', length] = network.split('/');
  const isV6 = address.includes(':');
  const [radix, width] = isV6 ? [16, 16] : [10, 8];
  const groups = address.split(/[.:]/).map((group) => Number.parseInt(group || '0', radix));
  const bits = groups.map((group) => group.toString(2).padStart(width, '0')).join('');
  const ipv4Prefix = ipVersion === 6 && !isV6 ? '0'.repeat(96) : '';
  return Array.from(ipv4Prefix + bits.slice(0, Number(length)), Number);
}

/** Builds a city database. The networks, such as `192.0.2.0/24`, must not overlap. */
export function cityDatabase(networks: Record<string, Place>, { type = 'Test-City', ipVersion = 6 } = {}): Buffer {
  type Branch = { node: number } | { offset: number } | null;
  const nodes: Branch[][] = [[null, null]];
  let data = Buffer.alloc(0);
  for (const [network, place] of Object.entries(networks)) {
    const bits = parsePrefixBits(network, ipVersion);
    let branches = nodes[0] ?? [];
    for (const [depth, bit] of bits.entries()) {
      branches[bit] ??= depth === bits.length - 1 ? { offset: data.length } : { node: nodes.push([null, null]) - 1 };
      const branch = branches[bit];
      if ('node' in branch) branches = nodes[branch.node] ?? [];
    }
    data = Buffer.concat([data, encodePlace(place)]);
  }
  const encodeBranch = (branch: Branch): number =>
    branch === null ? nodes.length : 'node' in branch ? branch.node : nodes.length + SEPARATOR_BYTES + branch.offset;
  const metadata = encode({
    binary_format_major_version: 2,
    binary_format_minor_version: 0,
    build_epoch: Math.floor(Date.now() / 1000),
    database_type: type,
    description: {},
    languages: ['en'],
    ip_version: ipVersion,
    record_size: 32,
    node_count: nodes.length,
  });
  return Buffer.concat([
    ...nodes.flat().map(encodeBranch).map(uint32),
    Buffer.alloc(SEPARATOR_BYTES),
    data,
    METADATA_MARK,
    metadata,
  ]);
}
