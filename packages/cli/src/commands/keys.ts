import { SCOPES } from '@annals/runtime';
import type { Command } from 'commander';
import { call, get, pathOf, post } from '../api.ts';
import { offsetFromNow } from '../options.ts';
import { columns, ndjson, write } from '../terminal.ts';

const PATH = '/v1/keys';
const LISTED = ['id', 'name', 'scopes', 'tenantId', 'expiresAt', 'createdAt'];

type Key = Record<string, unknown>;

const gatherScopes = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.trim().split(/[\s,]+/)];

async function list({ json }: { json?: boolean }): Promise<void> {
  const { data } = await get<{ data: Key[] }>(PATH);
  if (json) await write(ndjson(data));
  else if (data.length === 0) await write('There are no keys.\n');
  else await write(columns([LISTED, ...data.map((key) => LISTED.map((field) => key[field] ?? '-'))]));
}

async function create(
  name: string,
  { scope, tenantId, expires, json }: { scope: string[]; tenantId?: string; expires?: string; json?: boolean },
): Promise<void> {
  const expiresAt = expires && (offsetFromNow(expires, 1) ?? expires);
  const key = await post<Key>(PATH, { name, scopes: scope, tenantId, expiresAt });
  if (!json) console.error(`Made the key ${key.id}. Its token is shown only this once.`);
  await write(`${json ? JSON.stringify(key) : key.token}\n`);
}

async function revoke(id: string): Promise<void> {
  await call(pathOf(PATH, id), {}, { method: 'DELETE' });
  await write('Revoked.\n');
}

export function addKeys(program: Command): void {
  const keys = program
    .command('keys')
    .summary('list, make and revoke API keys')
    .description('List, make and revoke API keys. This needs an admin token that is bound to no tenant.')
    .addHelpText(
      'after',
      `
Examples:
  annals keys create 'Yearly audit' --scope audit:view,audit:export --tenant-id north --expires 90d
  annals keys revoke ID`,
    );
  keys
    .command('list', { isDefault: true })
    .description('list those that are not revoked')
    .option('--json', 'one JSON object a line')
    .action(list);
  keys
    .command('create <name>')
    .description('make one, and print its token')
    .requiredOption('--scope <scope>', `${SCOPES.join(', ')}; may be repeated`, gatherScopes)
    .option('--tenant-id <id>', 'the only tenant that it may read and write')
    .option('--expires <when>', 'a date, a time, or a span such as 90d')
    .option('--json', 'print the whole key as JSON')
    .action(create);
  keys.command('revoke <id>').description('end one, in every process').action(revoke);
}
