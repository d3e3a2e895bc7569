export const MIB = 1024 * 1024;

export const LIMITS = {
  /** One message, after unpacking. */
  messageBytes: 8 * MIB,
  /** All the rows of one message. */
  fanOutBytes: 256 * MIB,
  depth: 64,
  entities: 100_000,
  nameCharacters: 1024,
  /** `userAgent` and `path` are cut here, not refused. */
  requestCharacters: 2048,
} as const;
