import assert from 'node:assert/strict';
import { Surface } from './surface.fixture.ts';

/** Of Annals' own metrics, in Prometheus' text format. It throws while one has no series, since only that shows its labels. */
export function metricsSurface(text) {
  const surface = new Surface();
  for (const [, name, type] of text.matchAll(/^# TYPE (annals_\w+) (\w+)$/gm)) {
    const series = text.match(new RegExp(`^${name}(_count)?[{ ].*`, 'gm'));
    assert.ok(series, `${name} has no series`);
    const labels = series.flatMap((line) => line.match(/\w+(?==")/g) ?? []);
    surface.add(name, `is a ${type}`, ...labels.map((label) => `has ${label}`));
  }
  return surface;
}
