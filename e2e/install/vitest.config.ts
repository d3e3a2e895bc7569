// `npm run try-install`. These install from the network for minutes, so `npm test` leaves them out.
export default {
  test: {
    include: ['e2e/install/*.trial.ts'],
    globalSetup: 'packages/testkit/src/global-setup.ts',
    fileParallelism: false,
    // kafkajs sets such a timer on every connection.
    execArgv: ['--disable-warning=TimeoutNegativeWarning'],
    reporters: 'verbose',
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
};
