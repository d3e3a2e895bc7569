// A small ext4 file system in an image file. A test can fill it, or see what has really reached its "disk".
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder, run, scratchFolder } from '@annals/testkit';

const IMAGE_BYTES = 256 * 2 ** 20;

/** Mounts the image that `makeImage` writes. */
async function mountImage(makeImage) {
  await using cleanUp = new AsyncDisposableStack();
  const scratch = cleanUp.adopt(await scratchFolder('disk'), removeFolder);
  const [image, folder] = [join(scratch, 'image'), join(scratch, 'mounted')];
  await makeImage(image);
  await mkdir(folder);
  // The journal isn't committed on a timer, so only a sync saves a file's name.
  await run('mount', ['-t', 'ext4', '-o', 'loop,commit=600', image, folder]);
  // This unmounts when its stdin closes, which also happens if the test's process is killed.
  const unmounter = spawn('sh', ['-c', 'read _; umount --lazy "$0"', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const unmounted = once(unmounter, 'exit');
  cleanUp.defer(async () => {
    unmounter.stdin.end();
    await unmounted;
  });
  const resources = cleanUp.move();

  return {
    folder,
    /** Mounts a copy that holds what a power cut would leave of this disk, since the image lacks whatever wasn't flushed. */
    afterPowerCut: () => mountImage((copy) => copyAtOneInstant(image, copy)),
    /** Takes all the free space, and returns a function that frees it. */
    async fill() {
      const filler = join(folder, 'filler');
      await using file = await open(filler, 'w');
      for (const bytes of [2 ** 20, 2 ** 10]) await writeUntilFull(file, Buffer.alloc(bytes));
      return () => rm(filler);
    },
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}

async function writeUntilFull(file, chunk) {
  try {
    for (;;) await file.write(chunk);
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
}

/** The kernel may write old pages back during a copy, which would then show a state that the disk was never in. */
async function copyAtOneInstant(image, copy) {
  for (;;) {
    const { mtimeMs } = await stat(image);
    await run('cp', ['--sparse=always', image, copy]);
    if ((await stat(image)).mtimeMs === mtimeMs) return;
  }
}

function freshDisk() {
  return mountImage(async (image) => {
    await writeFile(image, '');
    await truncate(image, IMAGE_BYTES);
    // No blocks are reserved for root, and nothing is left for the kernel to set up in the background.
    await run('mkfs.ext4', ['-q', '-b', '4096', '-m', '0', '-E', 'lazy_itable_init=0,lazy_journal_init=0', image]);
  });
}

/** Returns a fresh disk. If this machine can't mount one, the test is skipped with the reason, or fails if `CI` is set. */
export function freshDiskOrSkip(skip) {
  return freshDisk().catch((error) => {
    if (process.env.CI) throw error;
    skip(`This test needs mkfs.ext4 and the right to mount a loop device: ${(error.stderr || error.message).trim()}`);
  });
}
