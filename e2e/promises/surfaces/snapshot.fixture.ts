import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { findBreaks } from './compare.fixture.ts';
import { Surface } from './surface.fixture.ts';

/**
 * Fails if the surface breaks what the last release promised, unless the break is accepted and the changelog has its
 * upgrade step. Additions pass. With `isRelease`, the surface then becomes the new snapshot.
 * Vitest's snapshots are not used, because `-u` would overwrite one even if the surface had lost something.
 */
export function checkAgainstSnapshot(file, surface, { accepted, changelog, isRelease }) {
  const headings = changelog.match(/(?<=^#+ ).*/gm) ?? [];
  const promised = Surface.parse(readFileSync(file, 'utf8'));
  const unexplained = findBreaks(promised, surface).filter((breach) => !headings.includes(accepted[breach]));
  assert.ok(
    unexplained.length === 0,
    `This breaks programs that follow the last release's manual. If users gain from it, add an upgrade step to CHANGELOG.md and list it in breaks.fixture.ts:\n${unexplained.join('\n')}`,
  );
  if (isRelease) writeFileSync(file, String(surface));
}

/**
 * Returns the part of a surface that the manual shows, which is the part that is promised. A subject begins with its
 * name, after its package's name if it has one. A method that the manual doesn't name is left out, with its arguments
 * and its result.
 */
export function documentedPart(surface, manual) {
  const shown = new Set(manual.match(/\w+/g));
  const isHiddenMethod = (subject, facts) => {
    const member = /\.(\w+)$/.exec(subject)?.[1];
    return member !== undefined && facts.has('may be function') && !shown.has(member);
  };
  const hiddenMethods = [...surface.subjects].filter((entry) => isHiddenMethod(...entry)).map(([subject]) => subject);
  const part = new Surface();
  for (const [subject, facts] of surface.subjects) {
    if (hiddenMethods.some((method) => subject === method || subject.startsWith(`${method}(`))) continue;
    if (shown.has(/^(?:@\S+ )?(\w+)/.exec(subject)?.[1])) part.add(subject, ...facts);
  }
  return part;
}
