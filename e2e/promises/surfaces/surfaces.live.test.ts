// Compares what programs rely on with snapshots of the last release. See docs/reference/compatibility.md.
import { join } from 'node:path';
import { Annals, eventually, freshStores, lacks, natsBus, ROOT } from '@annals/testkit';
import { describe, test } from 'vitest';
import { program } from '../../../packages/cli/src/program.ts';
import { OTHER_VARIABLES, SECTIONS } from '../../../packages/runtime/src/settings/definitions.ts';
import document from '../../../services/query/openapi.json' with { type: 'json' };
import { PAGES, textOf } from '../../manual/pages.fixture.ts';
import { apiSurface } from './api.fixture.ts';
import { ACCEPTED_BREAKS } from './breaks.fixture.ts';
import { clientSurface } from './client.fixture.ts';
import { commandLineSurface } from './command-line.fixture.ts';
import { metricsSurface } from './metrics.fixture.ts';
import { settingsSurface } from './settings.fixture.ts';
import { documentedPart, holdToSnapshot } from './snapshot.fixture.ts';

const isRelease = process.env.RELEASE === '1';

function hold(name, surface) {
  const file = join(import.meta.dirname, 'snapshots', `${name}.txt`);
  holdToSnapshot(file, surface, { accepted: ACCEPTED_BREAKS, changelog: textOf('CHANGELOG.md'), isRelease });
}

/** The API, the settings and the command line describe all of themselves. Of the rest, only what the manual names is promised. */
const holdDocumented = (name, surface) =>
  hold(name, isRelease ? documentedPart(surface, PAGES.map(textOf).join('\n')) : surface);

describe('what the last release promised still holds, or has an upgrade step, in', () => {
  // routes.live.test.ts holds the document to the routes.
  test('the HTTP API', () => hold('api', apiSurface(document)));

  test('the settings', () => hold('settings', settingsSurface(SECTIONS, OTHER_VARIABLES)));

  test('the command line', () => hold('command-line', commandLineSurface(program)));

  test('the publisher kit', () => holdDocumented('client', clientSurface(join(ROOT, 'packages/client'))));

  test.skipIf(lacks('nats', 'clickhouse', 'postgres'))('the metrics', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await bus.publish([bus.message(0)]);
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    holdDocumented('metrics', await eventually(async () => metricsSurface((await annals.request('/metrics')).text)));
  });
});
