// PGlite's own file system for Node ignores `fsync`. This one passes it on to the disk.
import { fsyncSync } from 'node:fs';
import type { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

type ModuleOptions = Parameters<NodeFS['init']>[1];

interface OpenFile {
  /** The file descriptor that Node opened. */
  nfd: number;
  path: string;
}

/** Returns how many bytes it read or wrote. */
type Transfer = (file: OpenFile, ...rest: unknown[]) => number;

/** The part of Emscripten's NODEFS that is used here, which PGlite's types leave out. */
interface EmscriptenFiles {
  /** Turns an error of Node's into the `errno` that Postgres expects. */
  tryFSOperation(operation: () => void): void;
  stream_ops: { read: Transfer; write: Transfer; fsync?: (file: OpenFile) => number };
}

export interface PostgresObserver {
  /** Postgres has read, written or synced a file. This is called during a statement, when no timer can run. */
  onProgress(): void;
  /** Postgres has panicked, for example because it can't write its WAL. The database must not be used again. */
  onPanic(): void;
}

export class PostgresFiles extends NodeFS {
  /** This is an upper bound on the WAL's growth, because a page is counted each time that it is rewritten. */
  walBytesWritten = 0;
  readonly #observer: PostgresObserver;

  constructor(folder: string, observer: PostgresObserver) {
    super(folder);
    this.#observer = observer;
  }

  override async init(db: PGlite, options: ModuleOptions): Promise<{ emscriptenOpts: ModuleOptions }> {
    return super.init(db, {
      ...options,
      onAbort: () => this.#observer.onPanic(),
      preRun: [
        ...(options.preRun ?? []),
        ({ NODEFS }) => this.#patchFileOperations(NODEFS as unknown as EmscriptenFiles),
      ],
    } as ModuleOptions);
  }

  #patchFileOperations(files: EmscriptenFiles): void {
    const { read, write } = files.stream_ops;
    files.stream_ops.fsync = (file) => {
      files.tryFSOperation(() => fsyncSync(file.nfd));
      this.#observer.onProgress();
      return 0;
    };
    files.stream_ops.read = (file, ...rest) => {
      const bytes = read(file, ...rest);
      this.#observer.onProgress();
      return bytes;
    };
    files.stream_ops.write = (file, ...rest) => {
      const bytes = write(file, ...rest);
      if (file.path.includes('/pg_wal/')) this.walBytesWritten += bytes;
      this.#observer.onProgress();
      return bytes;
    };
  }
}
