// Reads the manual's pages, so that tests can check their links and run their code blocks.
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

export const readText = (path) => readFileSync(join(ROOT, path), 'utf8');

/** Splits a page into its anchors (as GitHub makes them), its fenced blocks by name, and the rest of its text. */
export function read(page) {
  const anchors = [];
  const blocks = new Map();
  let inSection = 0;
  const prose = readText(page).replace(FENCED_OR_HEADING, (whole, indent, _fence, code, heading) => {
    if (heading === undefined) {
      const name = `${page}#${anchors.at(-1)}${++inSection > 1 ? `:${inSection}` : ''}`;
      blocks.set(name, code.replace(RegExp(`^${indent}`, 'gm'), ''));
      return '';
    }
    const slug = heading.toLowerCase().replace(/\]\(.*?\)|[^\p{L}\p{N} _-]/gu, '');
    let anchor = slug.replaceAll(' ', '-');
    for (let suffix = 1; anchors.includes(anchor); suffix++) anchor = `${slug.replaceAll(' ', '-')}-${suffix}`;
    anchors.push(anchor);
    inSection = 0;
    return whole;
  });
  return { anchors, blocks, prose };
}

/**
 * Returns a code block of the manual. `docs/guides/access.md#api-keys` names the first block under that heading, and
 * `docs/guides/access.md#api-keys:2` the second. Pass the name as a literal, because `pages.test.ts` searches the tests' source for it.
 * `fills` maps placeholders in the block, such as `ID`, to the values that a reader would type. A missing placeholder is an error.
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
