import pluralize from 'pluralize';

export const count = (number: number): string => number.toLocaleString('en');

/** Formats a number with its noun, such as "1 row" or "1,200 rows". */
export const counted = (number: number, noun: string): string => `${count(number)} ${pluralize(noun, number)}`;

export function size(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** Cuts text to `maxLength` and adds an ellipsis, without splitting a surrogate pair. */
export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;
