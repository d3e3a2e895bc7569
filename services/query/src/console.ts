// Serves the built console. It is under a megabyte, so it is held in memory, and no path of a request reaches the disk.
import { glob, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CONSOLE_FOLDER } from '@annals/console';
import { type Api, type Call, Problem } from '@annals/http';
import Negotiator from 'negotiator';
import { z } from 'zod';

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

interface File {
  type: string;
  plain: Buffer;
  gzipped?: Buffer;
}

function send({ request, reply }: Call, file: File): unknown {
  reply
    .type(file.type)
    .headers({ 'content-security-policy': POLICY, 'referrer-policy': 'no-referrer', vary: 'accept-encoding' });
  if (new Negotiator(request).encoding(['gzip', 'identity']) !== 'gzip') return reply.send(file.plain);
  file.gzipped ??= gzipSync(file.plain);
  return reply.header('content-encoding', 'gzip').send(file.gzipped);
}

export async function addConsoleRoutes(api: Api): Promise<void> {
  const files = new Map<string, File>();
  for await (const path of glob(['index.html', 'assets/*'], { cwd: CONSOLE_FOLDER })) {
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    files.set(path, { type, plain: await readFile(new URL(path, CONSOLE_FOLDER)) });
  }
  const open = { method: 'GET', needs: 'nothing' } as const;

  api.add({
    ...open,
    path: '/',
    summary: 'The console',
    answers: { 200: { description: 'Its page', types: ['text/html'] }, 404: { description: "It hasn't been built" } },
    async handle(call) {
      const page = files.get('index.html');
      if (!page)
        throw new Problem(404, "The console hasn't been built. Start Annals with scripts/annals, which builds it");
      return send(call, page);
    },
  });

  api.add({
    ...open,
    path: '/assets/:name',
    summary: "The console's scripts, styles and fonts",
    subject: z.string(),
    answers: {
      200: { description: 'The file', types: ['*/*'] },
      404: { description: 'This version has no such file' },
    },
    async handle(call) {
      const asset = files.get(`assets/${call.subject}`);
      if (!asset) throw new Problem(404, 'The console has no such file');
      // Its name holds a hash of its content.
      call.reply.header('cache-control', 'public, max-age=31536000, immutable');
      return send(call, asset);
    },
  });
}
