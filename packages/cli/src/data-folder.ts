import { randomBytes } from 'node:crypto';
import { access, constants, link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Context, describeError, getErrorCode, type Settings, StartError, syncFolder } from '@annals/runtime';

/** Returns the data folder's path. A missing folder is created, with access for its owner only. */
export async function ensureDataFolder({ ANNALS_DATA_DIR }: Settings): Promise<string> {
  const folder = resolve(ANNALS_DATA_DIR);
  try {
    const firstCreated = await mkdir(folder, { recursive: true, mode: 0o700 });
    for (let path = folder; firstCreated && path.startsWith(firstCreated); path = dirname(path))
      await syncParentFolder(path);
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new StartError(`ANNALS_DATA_DIR must be a folder that this user can write to (${describeError(error)})`);
  }
  return folder;
}

/** Writes a secret into a file of the data folder, unless the file exists. Returns the file's path. */
export async function ensureSecretFile(settings: Settings, name: string, secret: string): Promise<string> {
  const file = join(await ensureDataFolder(settings), name);
  // A link fails if the file exists. So processes that start together all use the first one's secret, and none of them
  // reads a half-written file.
  const temporaryFile = `${file}.${process.pid}`;
  await writeFile(temporaryFile, `${secret}\n`, { mode: 0o600, flush: true });
  await link(temporaryFile, file).catch((error: unknown) => getErrorCode(error) === 'EEXIST' || Promise.reject(error));
  await rm(temporaryFile);
  await syncParentFolder(file);
  return file;
}

/** Makes a new or renamed file survive a power cut. */
export const syncParentFolder = (file: string): Promise<void> => syncFolder(dirname(file));

/** Returns ANNALS_ADMIN_TOKEN, or else the token in the data folder, which is generated on first use. */
export async function loadAdminToken({ settings, log }: Context): Promise<string> {
  if (settings.ANNALS_ADMIN_TOKEN) return settings.ANNALS_ADMIN_TOKEN;
  const file = await ensureSecretFile(settings, 'admin-token', `annals_${randomBytes(24).toString('base64url')}`);
  const token = (await readFile(file, 'utf8')).trim();
  if (!token) throw new StartError(`${file} is empty. Delete it to get a new token, or set ANNALS_ADMIN_TOKEN`);
  log.info({ file }, 'The admin token is in a file');
  return token;
}
