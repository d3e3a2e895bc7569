import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { breaches } from './compare.fixture.ts';
import { Surface } from './surface.fixture.ts';

/**
 * Fails if the surface breaks what the last release promised, unless the break is accepted and the changelog has its
 * upgrade step. Additions pass. With `isRelease`, the surface then becomes the new snapshot.
 * This is no snapshot of Vitest's, since `-u` would write that whatever it had lost.
 */
export function holdToSnapshot(file, surface, { accepted, changelog, isRelease }) {
  const headings = changelog.match(/(?<=^#+ ).*/gm) ?? [];
  const promised = Surface.parse(readFileSync(file, 'utf8'));
  const unexplained = breaches(promised, surface).filter((breach) => !headings.includes(accepted[breach]));
  assert.ok(
    unexplained.length === 0,
    `This breaks programs that follow the last release's manual. If users gain from it, add an upgrade step to CHANGELOG.md and list it in breaks.fixture.ts:\n${unexplained.join('\n')}`,
  );
  if (isRelease) writeFileSync(file, String(surface));
}

/** The part of a surface whose names the manual shows. A subject begins with its name, after a package's if it has one. */
export function documentedPart(surface, manual) {
  const shown = new Set(manual.match(/\w+/g));
  const part = new Surface();
  for (const [subject, facts] of surface.subjects)
    if (shown.has(/^(?:@\S+ )?(\w+)/.exec(subject)?.[1])) part.add(subject, ...facts);
  return part;
}
