// `npm start`: Annals on the embedded stores, with sample events.
import { fileURLToPath } from 'node:url';
import { freePort, isFree } from '@annals/embedded';
import { createContext, readSettings, type Settings } from '@annals/runtime';
import { compose } from '../compose.ts';
import { exitAfter, runUntil, stopRequested } from '../process.ts';
import { samples } from './samples.ts';

/** Nothing that names a folder, store or bus is taken from the user, so samples can't reach a real log. */
async function demoSettings(env: NodeJS.ProcessEnv): Promise<Settings> {
  const { ANNALS_HOST, ANNALS_PORT, ANNALS_ADMIN_TOKEN, ANNALS_LOG_LEVEL = 'warn' } = env;
  const ANNALS_DATA_DIR = env.ANNALS_DEMO_DIR || fileURLToPath(new URL('../../../../.annals-demo', import.meta.url));
  const settings = readSettings({ ANNALS_HOST, ANNALS_PORT, ANNALS_ADMIN_TOKEN, ANNALS_LOG_LEVEL, ANNALS_DATA_DIR });
  if (ANNALS_PORT || (await isFree(settings.ANNALS_PORT, settings.ANNALS_HOST))) return settings;
  return { ...settings, ANNALS_PORT: await freePort() };
}

async function seedIfEmpty(url: string, headers: Record<string, string>): Promise<void> {
  const { data } = (await (await fetch(`${url}/v1/events?limit=1`, { headers })).json()) as { data: unknown[] };
  if (data.length > 0) return;
  for (const [format, messages] of Object.entries(samples())) {
    const response = await fetch(`${url}/v1/ingest/${format}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(messages),
    });
    if (response.status !== 200) throw new Error(`The ${format} samples were refused`);
  }
}

await exitAfter(async () => {
  const stop = stopRequested();
  const context = createContext(await demoSettings(process.env));
  console.error('annals: starting the embedded stores');
  const running = await compose(new Set(['storage', 'query']), context);
  const { url, adminToken } = running;
  await running.migrated;
  await seedIfEmpty(url, { authorization: `Bearer ${adminToken}` });
  console.log(`
Annals is running, with sample events in ${context.settings.ANNALS_DATA_DIR}

  URL    ${url}
  Token  ${adminToken}

List them:

  curl -H 'Authorization: Bearer ${adminToken?.replaceAll("'", "'\\''")}' '${url}/v1/events'

Ctrl-C stops it. For your own data, run scripts/annals serve.`);
  await runUntil(stop, running, context);
});
