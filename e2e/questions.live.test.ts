import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import {
  Annals,
  audi,
  cloudEvent,
  freshStores,
  lacks,
  program,
  ROOT,
  removeFolder,
  scratchFolder,
  TOKEN,
  uuidV7,
} from '@annals/testkit';
import { expect, test } from 'vitest';

const happened = (type, actorid, data) => cloudEvent({ id: crypto.randomUUID(), type, actorid, data });

test.skipIf(lacks('clickhouse', 'postgres'))(
  'each command in the page of compliance questions gives its answer',
  async ({ skip }) => {
    await using cleanUp = new AsyncDisposableStack();
    const annals = cleanUp.use(await Annals.ready(cleanUp.use(await freshStores()).env));
    const cwd = cleanUp.adopt(await scratchFolder('questions'), removeFolder);
    await annals.post('/v1/ingest/cloudevents', [
      happened('patient_record.read', 'nurse_1', { patientId: 'patient_7', purpose: 'treatment', recipient: 'lab' }),
      happened('patient_record.read', 'nurse_1', { patientId: 'patient_8' }),
      happened('assignment.created', 'admin_3', { userId: 'nurse_1', roleId: 'ward' }),
      happened('tenant.config.changed', 'admin_4', { previousTimeout: 30, newTimeout: 5 }),
    ]);
    await annals.post('/v1/ingest/audi', audi({ operationId: uuidV7(2), entities: [{ id: '991' }, { id: '992' }] }));

    const page = await readFile(`${ROOT}docs/questions.md`, 'utf8');
    const env = { ...process.env, ANNALS_URL: annals.url, ANNALS_TOKEN: TOKEN };
    const prelude = `annals() { "${ROOT}packages/cli/src/main.ts" "$@"; }; jq() { "${await program('jq', skip)}" "$@"; }`;
    const answers = [];
    for (const [, script] of page.matchAll(/```sh\n(.*?)```/gs)) {
      answers.push(
        (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', `${prelude}\n${script}`], { cwd, env })).stdout,
      );
    }
    expect(answers).toEqual(
      [
        /^\S+\tnurse_1\tpatient_record\ttreatment\tlab\n$/,
        /^[\d-]{10}\tnurse_1\t2\n$/,
        /admin_3 +ASSIGNMENT_CREATED/,
        /"by":"admin_3","payload":{"roleId":"ward","userId":"nurse_1"}/,
        /"by":"admin_4","from":{"timeout":30},"to":{"timeout":5}/,
        / 991 .* 992 /s,
        /"recordCount": 1,.*\nok +patient_7.csv: It is export \S+ .*with 1 row/s,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  },
);
