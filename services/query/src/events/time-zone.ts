const ZONES = new Set(Intl.supportedValuesOf('timeZone'));

/** Its name as the time zone database spells it. An abbreviation such as BST is refused, since it names several. */
export function zoneNamed(timeZone: string): string | null {
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    return name === 'UTC' || (timeZone.includes('/') && (ZONES.has(name) || name.startsWith('Etc/'))) ? name : null;
  } catch {
    return null;
  }
}

/** When the date that begins at `midnight` in UTC begins in a zone. */
export function startOfDay(midnight: number, timeZone: string): number {
  const dates = new Intl.DateTimeFormat('en', { timeZone, day: 'numeric' });
  const [quarter, day] = [900_000, new Date(midnight).getUTCDate()];
  // No zone is over 14 hours from UTC, and a day may begin at one o'clock when the clocks change.
  for (let time = midnight - 56 * quarter; time < midnight + 56 * quarter; time += quarter) {
    if (Number(dates.format(time)) === day) return time;
  }
  return midnight;
}
