import { chmod, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, program, runProgram, scratchFolder } from '@annals/testkit';

/**
 * Starts PgBouncer in transaction mode in front of one database. The result's `address` is that database's URL through
 * it.
 */
export async function startPgBouncer(databaseUrl, skip) {
  const command = await program('pgbouncer', skip);
  const [folder, port] = await Promise.all([scratchFolder('pgbouncer'), freePort()]);
  const url = new URL(databaseUrl);
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    // PgBouncer refuses to run as root.
    process.getuid() === 0 ? 'user = nobody' : '',
  ];
  await writeFile(join(folder, 'pgbouncer.ini'), settings.join('\n'));
  await chmod(folder, 0o755);
  url.port = port;
  return runProgram({ address: url.href, folder, command, args: ['pgbouncer.ini'], ready: /process up/ });
}
