/** The value or values that a page used from each URL parameter. */
export type UsedParameters = Record<string, string | readonly string[] | null | undefined>;

/**
 * Returns the URL parameters that have no effect on the page, each as `name=value`. They are unknown names, values that
 * the page does not accept, and extra values of a parameter that takes only one.
 */
export function findUnusedParameters(params: URLSearchParams, used: UsedParameters): string[] {
  const zone = params.get('tz');
  // Every page can show an event and has a time zone.
  const all = new Map(
    Object.entries({ event: params.get('event'), tz: zone === 'utc' || zone === 'local' ? zone : null, ...used }),
  );
  const unused = [...params].filter(([name, value]) =>
    value === '' ? !all.has(name) : ![all.get(name)].flat().includes(value),
  );
  return [...new Set(unused.map(([name, value]) => (value === '' ? name : `${name}=${value}`)))];
}
