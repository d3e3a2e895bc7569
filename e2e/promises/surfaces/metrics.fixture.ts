import assert from 'node:assert/strict';
import { Surface } from './surface.fixture.ts';

/**
 * Builds the surface of Annals' own metrics from Prometheus' text format. It throws if a metric has no series yet,
 * because only a series shows the metric's labels.
 */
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
