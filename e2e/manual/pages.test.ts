import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openCheckpoint } from '@annals/tlog';
import { expect, test } from 'vitest';
import { NOT_RUN } from './not-run.fixture.ts';
import { example, PAGES, ROOT, read, readText } from './pages.fixture.ts';

const LINK = /\]\(<?([^)\s>]+)|^\[[^\]]+\]: +(\S+)/gm;

test('each fenced block is run by a test, or else listed with a reason', () => {
  const blocks = PAGES.flatMap((page) => [...read(page).blocks.keys()]);
  const tests = globSync(['e2e/**/*.test.ts', '{packages,services,examples}/*/src/**/*.test.ts'], {
    cwd: ROOT,
    exclude: ['**/node_modules'],
  });
  const run = new Set(tests.flatMap((file) => readText(file).match(/(?<=\bexample\(\s*')[^']+/g) ?? []));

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

test('the estimates in the sizing guide follow from the figures on the performance page', () => {
  const performance = readText('docs/reference/performance.md');
  const figure = (pattern) => Number(performance.match(pattern)[1].replaceAll(',', ''));
  const [rowsPerMonth, meanRate, peakRate, backlog] = [1e9, 386, 3860, 1e8];
  const cores = (microseconds) => ((peakRate * microseconds) / 1e6).toFixed(1);
  const hoursToCatchUp = (drainRate) => backlog / (drainRate - meanRate) / 3600;
  const estimates = [
    `reading NATS | ${cores(figure(/^\| NATS event \| (\d+)/m))} |`,
    `one entity each | ${cores(figure(/^\| SQS message of one entity \| (\d+)/m))} |`,
    `inserting | ${cores(figure(/^\| NATS event \| \d+ \| (\d+)/m))} |`,
    `| 25 | ${((25 * rowsPerMonth * figure(/a row takes (\d+) bytes on disk/)) / 1e12).toFixed(1)} TB |`,
    `size of a message | ${Math.round((backlog * figure(/CloudEvents of (\d+) bytes/)) / 1e9)} GB |`,
    `NATS drain rate − 386) | ${hoursToCatchUp(figure(/^\| `nats` \|.*?\| ([\d,]+) events/m)).toFixed(1)} hours |`,
    `SQS drain rate − 386) | ${Math.round(hoursToCatchUp(figure(/^\| `sqs` \|.*?\| ([\d,]+) events/m)))} hours |`,
    `of one month | ${Math.round(((rowsPerMonth / 1e6) * figure(/The command takes (\d+) seconds/)) / 3600)} hours |`,
    `as NDJSON | ${Math.round(rowsPerMonth / figure(/^\| NDJSON \| ([\d,]+)/m) / 3600)} hours |`,
  ];

  const sizing = readText('docs/guides/sizing.md');
  expect(estimates.filter((estimate) => !sizing.includes(estimate))).toEqual([]);
});

test('the index links to every page of the manual', () => {
  const index = readText('docs/README.md');
  const pages = PAGES.filter((page) => page.startsWith('docs/') && page !== 'docs/README.md');

  expect(pages.filter((page) => !index.includes(`](${page.slice('docs/'.length)})`))).toEqual([]);
});

test('the key in the page on proofs signed the checkpoint there', () => {
  const key = example('docs/reference/proofs.md#keys-and-checkpoints:2').trim();

  expect(openCheckpoint(example('docs/reference/proofs.md#keys-and-checkpoints'), [key])).toMatchObject({ size: 62 });
});
