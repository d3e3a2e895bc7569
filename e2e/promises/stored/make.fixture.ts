// Usage: scripts/run node e2e/promises/stored/make.fixture.ts VERSION
// Makes this version of Annals store one of every kind of data, and archives its data folder as format-VERSION.tar.zst.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Annals, annalsCommand, natsBus, removeFolder, scratchFolder, startServers } from '@annals/testkit';
import { headers } from '@nats-io/transport-node';
import { MESSAGES } from '../golden/messages.fixture.ts';
import { getArchivePath, getRowsPath, pack, settingsFor } from './archive.fixture.ts';

const version = process.argv[2] ?? '';
assert.match(version, /^\d+$/, 'Name the format version');
assert.ok(!existsSync(getArchivePath(version)), `Format ${version} is stored already, and must stay as it is`);

const note = (eventId, fields) =>
  JSON.stringify({ eventId, eventType: 'note.created', occurredAt: '2026-04-01T12:00:00Z', ...fields });

/** The messages, in the order in which they are sent. */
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
/** Becomes a dead letter, because it lacks `ce-id`. A replay sets that header, and must get the rest from stored data. */
const INVALID_MESSAGE = {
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

async function expectSuccess(request) {
  const answer = await request;
  assert.ok(answer.status < 207, answer.text);
  return answer;
}
const get = (path) => expectSuccess(annals.request(path));
const post = (path, body) => expectSuccess(annals.post(path, body));
const send = ({ format, body }) => post(`/v1/ingest/${format}`, body);

async function readOutput(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

for (const message of SENT) await send(message);
const attributes = headers();
for (const [name, value] of Object.entries(INVALID_MESSAGE.headers)) attributes.set(name, value);
await bus.jetstream.publish(bus.address, Buffer.from(INVALID_MESSAGE.body), { headers: attributes });
const [letter] = await annals.untilDeadLetters(1);
const { body: key } = await post('/v1/keys', { name: 'Auditor', scopes: ['audit:view'], tenantId: 'fjord' });
const { body: hold } = await post('/v1/holds', { filters: { dataSubjectId: 'claimant' }, reason: 'A claim' });
const [erased] = await annals.events('eventId=erased');
await keep('receipt.json', await readOutput(annals.command(['erase', 'leaver', '--reason', 'A request', '--yes'])));

// The next files are signed with the key that the rotation below replaces.
const [revised] = await annals.events('eventId=revised');
await keep('proof.json', (await get(`/v1/events/${revised.id}/proof`)).text);
await keep('checkpoint-before-rotation.txt', (await get('/v1/ledger/checkpoint')).text);
await readOutput(annals.command(['export', '--tenant-id', 'fjord', '--output', join(root, 'kept/export.csv')]));
const [exported] = await annals.list('/v1/exports');
const { nextCursor: cursor } = (await get('/v1/feed?start=now')).body;

await readOutput(annalsCommand(['ledger', 'rotate'], env));
await send(AFTER_ROTATION);
await keep('public-keys.txt', await readOutput(annalsCommand(['ledger', 'key'], env)));

// Annals' own events become rows a moment after the action that they record. The rotation's event is the last.
await annals.untilEvents(1, 'eventType=audit.ledger_key.rotated.v1');
const [last] = await annals.events('eventId=after the rotation');
await get(`/v1/events/${last.id}/proof`);
const rows = [];
for (const { id } of await annals.events()) rows.push(`${(await get(`/v1/events/${id}`)).text}\n`);
await keep('checkpoint.txt', (await get('/v1/ledger/checkpoint')).text);
const sent = [...SENT, AFTER_ROTATION];
await keep(
  'notes.json',
  JSON.stringify({ sent, letter, original: INVALID_MESSAGE, key, hold, erased, exported, cursor }),
);
assert.equal(await annals.stop(), 0);
await readOutput(annalsCommand(['backup', join(root, 'kept/backup')], env));

// This file holds the port and the secret of this run. Every start rewrites it, so the archive doesn't need it.
await rm(join(env.ANNALS_DATA_DIR, 'clickhouse/config.xml'));
await pack(root, version);
await writeFile(getRowsPath(version), rows.join(''));
console.log(`Wrote ${getArchivePath(version)}, with ${rows.length} rows`);
