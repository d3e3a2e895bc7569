import { globSync, readFileSync, statSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';

const ZSTD = Buffer.from('28b52ffd', 'hex');

/** The files under a folder that hold these bytes, as they are or in a zstd frame. */
export function findFilesContaining(wanted, folder) {
  function holds(bytes) {
    for (let at = bytes.indexOf(ZSTD); at >= 0; at = bytes.indexOf(ZSTD, at + 1)) {
      try {
        if (zstdDecompressSync(bytes.subarray(at)).includes(wanted)) return true;
      } catch {}
    }
    return bytes.includes(wanted);
  }
  return globSync(`${folder}/**/*`).filter((path) => {
    try {
      return statSync(path).isFile() && holds(readFileSync(path));
    } catch (error) {
      // A merge has just taken it.
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  });
}
