import { globSync, readFileSync, statSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';

const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex');

/** Lists the files under a folder that contain the wanted bytes, either uncompressed or inside a zstd frame. */
export function findFilesContaining(wanted, folder) {
  function containsWanted(bytes) {
    for (let at = bytes.indexOf(ZSTD_MAGIC); at >= 0; at = bytes.indexOf(ZSTD_MAGIC, at + 1)) {
      try {
        if (zstdDecompressSync(bytes.subarray(at)).includes(wanted)) return true;
      } catch {}
    }
    return bytes.includes(wanted);
  }
  return globSync(`${folder}/**/*`).filter((path) => {
    try {
      return statSync(path).isFile() && containsWanted(readFileSync(path));
    } catch (error) {
      // A ClickHouse merge has deleted the file since we listed it.
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  });
}
