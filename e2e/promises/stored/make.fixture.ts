// Usage: scripts/run node e2e/promises/stored/make.fixture.ts VERSION
// Has this Annals store one of everything, and writes its data folder as format-VERSION.tar.zst.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Annals, annalsCommand, natsBus, removeFolder, scratchFolder, startServers } from '@annals/testkit';
import { headers } from '@nats-io/transport-node';
import { MESSAGES } from '../golden/messages.fixture.ts';
import { archiveOf, pack, rowsFileOf, settingsFor } from './archive.fixture.ts';

const version = process.argv[2] ?? '';
assert.match(version, /^\d+$/, 'Name the format version');
assert.ok(!existsSync(archiveOf(version)), `Format ${version} is stored already, and must stay as it is`);

const note = (eventId, fields) =>
  JSON.stringify({ eventId, eventType: 'note.created', occurredAt: '2026-04-01T12:00:00Z', ...fields });

/** In the order of sending. */
const SENT = [
  ...Object.entries(MESSAGES).flatMap(([format, messages]) =>
    Object.values(messages).flatMap(({ body, headers }) => (headers ? [] : [{ format, body }])),
  ),
  { format: 'native', body: note('revised', { payload: { text: 'First' } }) },
  { format: 'native', body: note('revised', { payload: { text: 'Second' } }) },
  { format: 'native', body: note('held', { actorId: 'leaver', dataSubjectId: 'claimant' }) },
  { format: 'native', body: note('erased', { actorId: 'leaver' }) },
];
const AFTER_ROTATION = { format: 'native', body: note('after the rotation') };
/** It lacks `ce-id`, which a replay can set. All else of its row must then come from what was stored. */
const LETTER = {
  headers: {
    'ce-specversion': '1.0',
    'ce-source': 'ward/iam',
    'ce-type': 'badge.added',
    'ce-time': '2026-04-02T08:00:00Z',
  },
  body: '{"badgeId":"b-é","serial":18446744073709551617}',
};

await using cleanUp = new AsyncDisposableStack();
const root = cleanUp.adopt(await scratchFolder('format'), removeFolder);
const env = settingsFor(root);
const servers = cleanUp.use(await startServers(['nats']));
const bus = cleanUp.use(await natsBus(servers.env.TEST_NATS_URL));
const annals = cleanUp.use(await Annals.ready({ ...env, ...bus.env }));

await mkdir(join(root, 'kept'));
/** Saves what a user would have kept outside Annals. */
const keep = (name, content) => writeFile(join(root, 'kept', name), content);

async function answerOf(request) {
  const answer = await request;
  assert.ok(answer.status < 207, answer.text);
  return answer;
}
const get = (path) => answerOf(annals.request(path));
const post = (path, body) => answerOf(annals.post(path, body));
const send = ({ format, body }) => post(`/v1/ingest/${format}`, body);

async function outputOf(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

for (const message of SENT) await send(message);
const attributes = headers();
for (const [name, value] of Object.entries(LETTER.headers)) attributes.set(name, value);
await bus.jetstream.publish(bus.address, Buffer.from(LETTER.body), { headers: attributes });
const [letter] = await annals.untilLetters(1);
const { body: key } = await post('/v1/keys', { name: 'Auditor', scopes: ['audit:view'], tenantId: 'fjord' });
const { body: hold } = await post('/v1/holds', { filters: { dataSubjectId: 'claimant' }, reason: 'A claim' });
const [erased] = await annals.events('eventId=erased');
await keep('receipt.json', await outputOf(annals.command(['erase', 'leaver', '--reason', 'A request', '--yes'])));

// These are signed with the key that is then replaced.
const [revised] = await annals.events('eventId=revised');
await keep('proof.json', (await get(`/v1/events/${revised.id}/proof`)).text);
await keep('checkpoint-before-rotation.txt', (await get('/v1/ledger/checkpoint')).text);
await outputOf(annals.command(['export', '--tenant-id', 'fjord', '--output', join(root, 'kept/export.csv')]));
const [exported] = await annals.list('/v1/exports');
const { nextCursor: cursor } = (await get('/v1/feed?start=now')).body;

await outputOf(annalsCommand(['ledger', 'rotate'], env));
await send(AFTER_ROTATION);
await keep('public-keys.txt', await outputOf(annalsCommand(['ledger', 'key'], env)));

// Annals' own events become rows a moment after their deed, and the last is the rotation's.
await annals.untilEvents(1, 'eventType=audit.ledger_key.rotated.v1');
const [last] = await annals.events('eventId=after the rotation');
await get(`/v1/events/${last.id}/proof`);
const rows = [];
for (const { id } of await annals.events()) rows.push(`${(await get(`/v1/events/${id}`)).text}\n`);
await keep('checkpoint.txt', (await get('/v1/ledger/checkpoint')).text);
const sent = [...SENT, AFTER_ROTATION];
await keep('notes.json', JSON.stringify({ sent, letter, original: LETTER, key, hold, erased, exported, cursor }));
assert.equal(await annals.stop(), 0);
await outputOf(annalsCommand(['backup', join(root, 'kept/backup')], env));

// It has the port and the secret of this run, and each start writes it anew.
await rm(join(env.ANNALS_DATA_DIR, 'clickhouse/config.xml'));
await pack(root, version);
await writeFile(rowsFileOf(version), rows.join(''));
console.log(`Wrote ${archiveOf(version)}, with ${rows.length} rows`);
