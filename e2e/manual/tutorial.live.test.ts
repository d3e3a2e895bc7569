// Follows the tutorial on the embedded stores, and compares each command's output with the output that the page shows.
import { eventually, freePort } from '@annals/testkit';
import { expect, test } from 'vitest';
import { example } from './pages.fixture.ts';
import { JQ, openTerminal } from './terminal.fixture.ts';

/** Times, UUIDs, hashes, the size of the ledger and a row's facts, which the page abbreviates. */
const VARYING = /\d{4}-[\d-]{5}T[\d:.]+Z|[\da-f][\da-f-]{31,}|(?<=size )\d+|(?<=Its facts are )\{.*\}/g;
const mask = (output) => output.replace(VARYING, '*');

test.skipIf(!JQ)('the tutorial prints what its page shows', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const folder = { '~/annals-tutorial': 'annals-tutorial' };
  // A reader sets no ledger key, so Annals generates one.
  await using terminal = await openTerminal({ ANNALS_PORT: port, ANNALS_LEDGER_KEY: '' });
  const setPath = example('docs/getting-started/tutorial.md#tutorial');

  terminal.start(`${setPath}${example('docs/getting-started/tutorial.md#1-start-annals', folder).trim()} &`);
  await eventually(async () => expect((await fetch(`${url}/readyz`)).status).toBe(200), 120_000);

  // Each script gets a new shell, so each begins with what the reader has typed in the second terminal.
  const setUp = example('docs/getting-started/tutorial.md#1-start-annals:2', {
    ...folder,
    'http://127.0.0.1:8080': url,
  });
  const run = (script) => terminal.run(`exec 2>&1\n${setPath}${setUp}${script}`);
  const expectOutput = async (script, shown) => expect(mask(await run(script))).toBe(mask(shown));

  await run(example('docs/getting-started/tutorial.md#2-send-an-event'));
  const send = example('docs/getting-started/tutorial.md#2-send-an-event:2');
  const accepted = example('docs/getting-started/tutorial.md#2-send-an-event:3');
  await expectOutput(send, accepted);
  await expectOutput(send, accepted);

  await expectOutput(
    example('docs/getting-started/tutorial.md#3-find-it'),
    example('docs/getting-started/tutorial.md#3-find-it:2'),
  );
  await expectOutput(
    example('docs/getting-started/tutorial.md#3-find-it:3'),
    example('docs/getting-started/tutorial.md#3-find-it:4'),
  );

  await expectOutput(
    example('docs/getting-started/tutorial.md#4-export-it'),
    example('docs/getting-started/tutorial.md#4-export-it:2'),
  );

  await run(example('docs/getting-started/tutorial.md#5-verify-it'));
  await expectOutput(
    example('docs/getting-started/tutorial.md#5-verify-it:2'),
    example('docs/getting-started/tutorial.md#5-verify-it:3'),
  );
  await expectOutput(
    `${example('docs/getting-started/tutorial.md#5-verify-it:4').trim()} || echo "Exit code $?"`,
    `${example('docs/getting-started/tutorial.md#5-verify-it:5')}Exit code 1\n`,
  );
  // Annals stores and signs its own events about a second after they happen, which is sooner than a reader can type.
  await eventually(() =>
    expectOutput(
      example('docs/getting-started/tutorial.md#5-verify-it:6'),
      example('docs/getting-started/tutorial.md#5-verify-it:7'),
    ),
  );
});
