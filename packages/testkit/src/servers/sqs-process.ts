import { buildApp } from 'fauxqs';

// We don't call `startFauxqs`, because it would listen on every interface.
await buildApp({ logger: false }).listen({ host: '127.0.0.1', port: Number(process.argv[2]) });
console.log('ready');
