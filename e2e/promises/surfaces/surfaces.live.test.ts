// What programs rely on, against the snapshots of docs/compatibility.md.
import { join } from 'node:path';
import { Annals, eventually, freshStores, lacks, natsBus, ROOT } from '@annals/testkit';
import { describe, test } from 'vitest';
import { program } from '../../../packages/cli/src/program.ts';
import * as wire from '../../../packages/ingest/src/remote/wire.ts';
import { OTHER_VARIABLES, SECTIONS } from '../../../packages/runtime/src/settings/definitions.ts';
import document from '../../../services/query/openapi.json' with { type: 'json' };
import { apiSurface } from './api.fixture.ts';
import { clientSurface } from './client.fixture.ts';
import { commandLineSurface } from './command-line.fixture.ts';
import { metricsSurface } from './metrics.fixture.ts';
import { settingsSurface } from './settings.fixture.ts';
import { holdToSnapshot } from './snapshot.fixture.ts';
import { wireSurface } from './wire.fixture.ts';

function hold(name, surface) {
  const file = join(import.meta.dirname, 'snapshots', `${name}.txt`);
  holdToSnapshot(file, surface, { extend: process.env.EXTEND === '1' });
}

describe('all that was promised is still there, and all that is there is promised, in', () => {
  // routes.live.test.ts holds the document to the routes.
  test('the HTTP API', () => hold('api', apiSurface(document)));

  test("storage's routes for other roles", () => hold('wire', wireSurface(wire)));

  test('the settings', () => hold('settings', settingsSurface(SECTIONS, OTHER_VARIABLES)));

  test('the command line', () => hold('command-line', commandLineSurface(program)));

  test('the publisher kit', () => hold('client', clientSurface(join(ROOT, 'packages/client'))));

  test.skipIf(lacks('nats', 'clickhouse', 'postgres'))('the metrics', async () => {
    await using stores = await freshStores();
    await using bus = await natsBus();
    await bus.publish([bus.message(0)]);
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    hold('metrics', await eventually(async () => metricsSurface((await annals.request('/metrics')).text)));
  });
});
