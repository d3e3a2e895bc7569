import { lacks } from './servers/addresses.ts';
import { startServers, wantedServers } from './servers/all.ts';

/** Starts the servers once for all suites. A server whose address is already in the environment isn't started. */
export default async function setUp(): Promise<() => PromiseLike<void>> {
  const servers = await startServers(wantedServers().filter((name) => lacks(name)));
  Object.assign(process.env, servers.env);
  if (process.env.CI && servers.missing.length > 0) {
    await servers[Symbol.asyncDispose]();
    throw new Error(servers.missing.join('\n'));
  }
  for (const advice of servers.missing) console.warn(`${advice}. Its suites are skipped.`);
  return () => servers[Symbol.asyncDispose]();
}
