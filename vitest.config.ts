import { defineConfig } from 'vitest/config';

const LIVE = '**/*.live.test.ts';
const IGNORED = ['**/node_modules/**', '**/.annals*/**'];

export default defineConfig({
  test: {
    // A live test spends most of its time waiting on other processes.
    maxWorkers: 3,
    globalSetup: 'packages/testkit/src/bundle.ts',
    projects: [
      { test: { name: 'unit', isolate: false, exclude: [...IGNORED, LIVE], testTimeout: 60_000 } },
      {
        // Tests of the publisher kit use NestJS and TypeORM as their users do.
        oxc: { decorator: { legacy: true } },
        test: {
          name: 'live',
          // Loading the brokers' clients again for each file would take longer than many files do.
          isolate: false,
          include: [LIVE],
          exclude: IGNORED,
          // kafkajs sets such a timer on every connection.
          execArgv: ['--disable-warning=TimeoutNegativeWarning'],
          globalSetup: 'packages/testkit/src/global-setup.ts',
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
