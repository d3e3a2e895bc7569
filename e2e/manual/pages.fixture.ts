// The manual, as its tests read it.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const PAGES = globSync(
  ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'SECURITY.md', 'docs/**/*.md', 'examples/*/README.md'],
  {
    cwd: ROOT,
  },
).sort();

const FENCED_OR_HEADING = /^( *)(`{3,}|~{3,}).*\n([\s\S]*?)^ *\2$|^#+ (.+)$/gm;

export const textOf = (path) => readFileSync(join(ROOT, path), 'utf8');

/** A page's anchors, as GitHub makes them, its fenced blocks by name, and the rest of its text. */
export function read(page) {
  const anchors = [];
  const blocks = new Map();
  let inSection = 0;
  const prose = textOf(page).replace(FENCED_OR_HEADING, (whole, indent, _fence, code, heading) => {
    if (heading === undefined) {
      const name = `${page}#${anchors.at(-1)}${++inSection > 1 ? `:${inSection}` : ''}`;
      blocks.set(name, code.replace(RegExp(`^${indent}`, 'gm'), ''));
      return '';
    }
    const slug = heading.toLowerCase().replace(/\]\(.*?\)|[^\p{L}\p{N} _-]/gu, '');
    let anchor = slug.replaceAll(' ', '-');
    for (let twin = 1; anchors.includes(anchor); twin++) anchor = `${slug.replaceAll(' ', '-')}-${twin}`;
    anchors.push(anchor);
    inSection = 0;
    return whole;
  });
  return { anchors, blocks, prose };
}

/**
 * The first block under a heading, as `docs/guides/access.md#api-keys`, or a later one, as `docs/guides/access.md#api-keys:2`. Write the
 * name out in the call, where `pages.test.ts` looks for it. `fills` replace what a reader would, and each must be there.
 */
export function example(name, fills = {}) {
  let code = read(name.split('#')[0]).blocks.get(name);
  if (code === undefined) throw new Error(`The manual has no block ${name}`);
  for (const [written, value] of Object.entries(fills)) {
    if (!code.includes(written)) throw new Error(`${name} doesn't say ${written}`);
    code = code.replaceAll(written, () => value);
  }
  return code;
}
