export const MIB = 1024 * 1024;

export const LIMITS = {
  /** One message, after unpacking. */
  messageBytes: 8 * MIB,
  /** All the rows of one message. */
  fanOutBytes: 256 * MIB,
  depth: 64,
  entities: 100_000,
  /** Objects, arrays, strings, numbers, booleans and nulls in one message, with those of JSON inside its strings. */
  values: 1_000_000,
  /** A key that comes again costs little, so that each entity of a bulk message can have the same ones. */
  differentKeys: 50_000,
  /** One key, as JSON writes it. A JSON body that was parsed as a form is all one key. */
  keyBytes: 65_536,
  nameCharacters: 1024,
  /** `userAgent` and `path` are cut here, not refused. */
  requestCharacters: 2048,
} as const;
