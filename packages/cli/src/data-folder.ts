import { randomBytes } from 'node:crypto';
import { access, constants, link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Context, describeError, getErrorCode, type Settings, StartError, syncFolder } from '@annals/runtime';

/** The data folder's path. It is made if it is missing, for its owner alone. */
export async function dataFolder({ ANNALS_DATA_DIR }: Settings): Promise<string> {
  const folder = resolve(ANNALS_DATA_DIR);
  try {
    const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 });
    for (let made = folder; firstMade && made.startsWith(firstMade); made = dirname(made)) await syncFolderOf(made);
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new StartError(`ANNALS_DATA_DIR must be a folder that this user can write to (${describeError(error)})`);
  }
  return folder;
}

/** Writes a secret into a file of the data folder, unless that is there. Returns the file's path. */
export async function secretFile(settings: Settings, name: string, secret: string): Promise<string> {
  const file = join(await dataFolder(settings), name);
  // Linking fails if the file exists, so processes that start together agree on one whole secret.
  const draft = `${file}.${process.pid}`;
  await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
  await link(draft, file).catch((error: unknown) => getErrorCode(error) === 'EEXIST' || Promise.reject(error));
  await rm(draft);
  await syncFolderOf(file);
  return file;
}

/** Makes a new or renamed file survive a power cut. */
export const syncFolderOf = (file: string): Promise<void> => syncFolder(dirname(file));

export async function adminToken({ settings, log }: Context): Promise<string> {
  if (settings.ANNALS_ADMIN_TOKEN) return settings.ANNALS_ADMIN_TOKEN;
  const file = await secretFile(settings, 'admin-token', `annals_${randomBytes(24).toString('base64url')}`);
  const token = (await readFile(file, 'utf8')).trim();
  if (!token) throw new StartError(`${file} is empty. Delete it to get a new token, or set ANNALS_ADMIN_TOKEN`);
  log.info({ file }, 'The admin token is in a file');
  return token;
}
