// Which npm package holds the embedded ClickHouse for a platform.

export interface Platform {
  /** As in `process.platform`. */
  os: string;
  /** As in `process.arch`. */
  cpu: string;
  /** The C library, which only Linux has a choice of. */
  libc?: 'glibc' | 'musl';
}

/** These are the optional dependencies of `chdb`, by the name that `describePlatform` gives to their platform. */
const PACKAGES: Record<string, string> = {
  'darwin arm64': '@chdb/lib-darwin-arm64',
  'darwin x64': '@chdb/lib-darwin-x64',
  'linux arm64 with glibc': '@chdb/lib-linux-arm64-gnu',
  'linux x64 with glibc': '@chdb/lib-linux-x64-gnu',
};

export const SUPPORTED_PLATFORMS = 'Linux with glibc and macOS, on x64 and arm64';

/** Returns the platform of the running Node, which under Rosetta is not that of the machine. */
export function detectPlatform(): Platform {
  const { platform: os, arch: cpu } = process;
  if (os !== 'linux') return { os, cpu };
  // Without this, the report would look up the host name of each open socket.
  Object.assign(process.report, { excludeNetwork: true });
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return { os, cpu, libc: header.glibcVersionRuntime ? 'glibc' : 'musl' };
}

export function describePlatform({ os, cpu, libc }: Platform): string {
  return libc ? `${os} ${cpu} with ${libc}` : `${os} ${cpu}`;
}

/** Returns `undefined` for a platform that has no build. */
export function chooseClickHousePackage(platform: Platform): string | undefined {
  return PACKAGES[describePlatform(platform)];
}
