// Checks that each guard detects a break, and allows an addition.
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { integer, oneOf, optional, text, withDefault } from '../../../packages/runtime/src/settings/types.ts';
import document from '../../../services/query/openapi.json' with { type: 'json' };
import { apiSurface } from './api.fixture.ts';
import { clientSurface } from './client.fixture.ts';
import { commandLineSurface } from './command-line.fixture.ts';
import { findBreaks } from './compare.fixture.ts';
import { metricsSurface } from './metrics.fixture.ts';
import { settingsSurface } from './settings.fixture.ts';
import { checkAgainstSnapshot, documentedPart } from './snapshot.fixture.ts';
import { Surface } from './surface.fixture.ts';

const scratch = () => mkdtempDisposableSync(join(tmpdir(), 'annals-test-guards-'));

describe('a snapshot', () => {
  const PROMISED = 'search\nsearch --limit | default 50\n';
  const LOSS = 'search --limit is gone';
  function checkSurface(now, options = {}) {
    using folder = scratch();
    const file = join(folder.path, 'snapshot.txt');
    writeFileSync(file, PROMISED);
    try {
      checkAgainstSnapshot(file, Surface.parse(now), { accepted: {}, changelog: '', isRelease: false, ...options });
      return { file: readFileSync(file, 'utf8') };
    } catch (error) {
      return { file: readFileSync(file, 'utf8'), failure: error.message };
    }
  }

  test('lets an addition through, and promises it only with a release', () => {
    const more = `${PROMISED}search --order\n`;
    expect(checkSurface(more)).toEqual({ file: PROMISED });
    expect(checkSurface(more, { isRelease: true })).toEqual({ file: more });
  });

  test.each([
    ['nothing explains', {}],
    ['comes with a release', { isRelease: true }],
    ['is accepted but has no upgrade step', { accepted: { [LOSS]: 'Use --size' }, changelog: 'Use --size' }],
    ['has an upgrade step but is not listed', { changelog: '#### Use --size' }],
  ])('fails on a break that %s, and stays as it is', (_, options) => {
    expect(checkSurface('search\n', options)).toEqual({ file: PROMISED, failure: expect.stringContaining(LOSS) });
  });

  test('lets a break through that is accepted and has its upgrade step', () => {
    expect(checkSurface('search\n', { accepted: { [LOSS]: 'Use --size' }, changelog: '#### Use --size' })).toEqual({
      file: PROMISED,
    });
  });

  test('keeps only the names that the manual shows', () => {
    const surface = Surface.parse('@kit append\n@kit inner\nappend() argument 1\ninner.field\n');
    expect(String(documentedPart(surface, 'Call `append`.'))).toBe('@kit append\nappend() argument 1\n');
  });

  test("leaves out a method that the manual doesn't name", () => {
    const shown = 'Client new().find | may be function\nClient new().find() argument 1\n';
    const surface = Surface.parse(`${shown}Client new().inner | may be function\nClient new().inner() argument 1\n`);
    expect(String(documentedPart(surface, 'A `Client` has `find`.'))).toBe(shown);
  });
});

describe('the guard of the API', () => {
  const keyRequest = ({ paths }) => paths['/v1/keys'].post.requestBody.content['application/json'].schema;
  const row = ({ components }) => components.schemas.Row;
  const limit = ({ paths }) => paths['/v1/events'].get.parameters.find(({ name }) => name === 'limit');
  const promised = apiSurface(document);
  function after(change) {
    const changed = structuredClone(document);
    change(changed);
    return findBreaks(promised, apiSurface(changed));
  }

  test.each([
    ['GET /v1/me is gone', (api) => delete api.paths['/v1/me']],
    ['GET /v1/events query limit is gone', (api) => Object.assign(limit(api), { name: 'size' })],
    ['GET /v1/events now needs query limit', (api) => Object.assign(limit(api), { required: true })],
    ['GET /v1/events query limit now needs maximum 500', (api) => Object.assign(limit(api).schema, { maximum: 500 })],
    ['POST /v1/keys body now needs .tenantId', (api) => keyRequest(api).required.push('tenantId')],
    [
      'POST /v1/keys body.scopes[] has lost: takes "audit:write"',
      (api) => keyRequest(api).properties.scopes.items.enum.shift(),
    ],
    ['GET /v1/events 200.data[].geo.city is gone', (api) => delete row(api).properties.geo],
    ['GET /v1/events 200.data[].id has lost: always', (api) => row(api).required.shift()],
    ['GET /v1/events 200.data[].action has lost: gives "other"', (api) => row(api).properties.action.enum.pop()],
    [
      'GET /v1/events 200.data[].eventId now may be null',
      (api) => Object.assign(row(api).properties.eventId, { type: ['string', 'null'] }),
    ],
    [
      'GET /v1/events now needs audit:admin',
      (api) => Object.assign(api.paths['/v1/events'].get, { description: 'Needs audit:admin.' }),
    ],
  ])('sees that %s', (breach, change) => expect(after(change)).toContain(breach));

  test('allows more routes and fields, and fewer requirements', () => {
    const grow = (api) => {
      api.paths['/v2/keys'] = api.paths['/v1/keys'];
      row(api).properties.colour = { type: 'string' };
      row(api).required.push('colour');
      limit(api).schema.maximum *= 2;
      keyRequest(api).required.pop();
      keyRequest(api).properties.owner = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
      delete keyRequest(api).properties.scopes.items.enum;
    };
    expect(after(grow)).toEqual([]);
  });
});

test('the guard of the settings sees a lost name, choice, range or default', () => {
  const before = {
    HOST: withDefault(text, 'here', ''),
    GROUP: optional(text, 'none', ''),
    LEVEL: withDefault(oneOf('info', 'warn'), 'info', ''),
    PORT: withDefault(integer(0, 99), '80', ''),
  };
  const now = {
    GROUP: withDefault(text, 'annals', ''),
    LEVEL: withDefault(oneOf('info', 'debug'), 'info', ''),
    PORT: withDefault(integer(1, 999), '81', ''),
    NEW: withDefault(integer(1, 9), '1', ''),
  };
  expect(findBreaks(settingsSurface({ before }), settingsSurface({ now }))).toEqual([
    'HOST is gone',
    'GROUP has lost: no default',
    'LEVEL has lost: takes warn',
    'PORT has lost: default 80',
    'PORT now needs minimum 1',
  ]);
});

test('the guard of the command line sees a lost command, flag or default, and a new requirement', () => {
  const { Command } = createRequire(new URL('../../../packages/cli/', import.meta.url))('commander');
  const [before, now] = [new Command('annals'), new Command('annals')];
  before.command('gone');
  before.command('find [word]').option('-l, --limit <count>', '', '50').option('--json').option('--all');
  const renamed = now.command('search <word>').alias('find');
  renamed.option('--limit <count>', '', '20').option('--json <style>').requiredOption('--why <text>').option('--new');
  expect(findBreaks(commandLineSurface(before), commandLineSurface(now))).toEqual([
    'annals gone is gone',
    'annals find now needs argument 1',
    'annals find now needs --why',
    'annals find --limit has lost: is also -l',
    'annals find --limit has lost: default "50"',
    'annals find --json has lost: stands alone',
    'annals find --all is gone',
  ]);
});

test('the guard of the metrics sees a lost name or label', () => {
  const up = (label) => `# TYPE annals_up gauge\nannals_up{${label}="nats"} 1\n`;
  const before = metricsSurface(`${up('source')}# TYPE annals_rows histogram\nannals_rows_count 0\n`);
  expect(findBreaks(before, metricsSurface(up('bus')))).toEqual([
    'annals_up has lost: has source',
    'annals_rows is gone',
  ]);
});

test('the guard of the kit sees a lost export, member or choice, and a new requirement', () => {
  function buildKitSurface(source) {
    using folder = scratch();
    writeFileSync(join(folder.path, 'package.json'), '{"name": "kit", "exports": {".": "./index.ts"}}');
    writeFileSync(join(folder.path, 'index.ts'), source);
    return clientSurface(folder.path, { lib: ['lib.es5.d.ts'], types: [] });
  }
  const before = buildKitSurface(`
    export type Id = string;
    export class Spy {}
    export class Client {
      constructor(options: { url: string; order?: 'asc' | 'desc'; token?: string }) {}
      find(id: string): Promise<{ id: string; at: number }> {}
      close(): void {}
    }`);
  const now = buildKitSurface(`
    class Spy {}
    export type { Spy };
    export const added = 1;
    export class Client {
      constructor(options: { url?: string; order?: 'asc'; token: string; added?: number }, added?: number) {}
      find(id: string, tenant: string): Promise<{ id: string | null; added: number }> {}
      private close(): void {}
    }`);
  expect(findBreaks(before, now).filter((breach) => !/^(Id|Spy)\b|close\(/.test(breach))).toEqual([
    'kit Id is gone',
    'kit Spy has lost: is a value',
    'Client new() argument 1 now needs .token',
    'Client new() argument 1.order has lost: takes "desc"',
    'Client new() argument 1.token has lost: takes undefined',
    'Client new().find() now needs argument 2',
    'Client new().find()<>.id now may be null',
    'Client new().find()<>.at is gone',
    'Client new().close is gone',
  ]);
});
