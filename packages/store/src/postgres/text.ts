/** Postgres' text holds no NUL. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

/** JSON that Postgres can take apart. Lists and rows travel as this, since the driver is told of no array type. */
export const jsonOf = (value: unknown): string =>
  JSON.stringify(value, (_key, member) => (typeof member === 'string' ? storable(member) : member));
