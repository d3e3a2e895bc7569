import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openCheckpoint } from '@annals/tlog';
import { expect, test } from 'vitest';
import { NOT_RUN } from './not-run.fixture.ts';
import { example, PAGES, ROOT, read, textOf } from './pages.fixture.ts';

const LINK = /\]\(<?([^)\s>]+)|^\[[^\]]+\]: +(\S+)/gm;

test('each fenced block is run by a test, or else listed with a reason', () => {
  const blocks = PAGES.flatMap((page) => [...read(page).blocks.keys()]);
  const tests = globSync(['e2e/**/*.test.ts', '{packages,services,examples}/*/src/**/*.test.ts'], {
    cwd: ROOT,
    exclude: ['**/node_modules'],
  });
  const run = new Set(tests.flatMap((file) => textOf(file).match(/(?<=\bexample\(\s*')[^']+/g) ?? []));

  expect(
    blocks.filter((name) => !run.has(name) && !NOT_RUN[name]),
    'Give each to example() in a test, or list it in not-run.fixture.ts',
  ).toEqual([]);
  expect(
    Object.keys(NOT_RUN).filter((name) => run.has(name) || !blocks.includes(name)),
    'These are run, or gone: take them out of not-run.fixture.ts',
  ).toEqual([]);
});

test('each relative link leads to a file, and to a heading there if it names one', () => {
  const links = PAGES.flatMap((page) =>
    Array.from(read(page).prose.matchAll(LINK), ([, inline, defined]) => ({ page, link: inline ?? defined })),
  ).filter(({ link }) => !/^[a-z]+:/.test(link));
  const broken = links.filter(({ page, link }) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !read(target).anchors.includes(anchor));
  });

  expect(links).not.toEqual([]);
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});

test('sizing rests on figures that stand in the sections that it cites', () => {
  const measured = textOf('docs/reference/performance.md').split(/^## /m);
  const { anchors } = read('docs/reference/performance.md');
  const cited = [
    ...textOf('docs/guides/sizing.md').matchAll(/\(..\/reference\/performance\.md#([\w-]+)\).*\| ([\d,]+) \|$/gm),
  ];

  expect(cited).not.toEqual([]);
  for (const [, anchor, figure] of cited) expect(measured[anchors.indexOf(anchor)]).toContain(` ${figure} `);
});

test('the key in the page on proofs signed the checkpoint there', () => {
  const key = example('docs/reference/proofs.md#keys-and-checkpoints:2').trim();

  expect(openCheckpoint(example('docs/reference/proofs.md#keys-and-checkpoints'), [key])).toMatchObject({ size: 62 });
});
