// The configuration of `npm run try-install`. These tests install from the network for minutes, so `npm test` leaves them out.
export default {
  test: {
    include: ['e2e/install/*.trial.ts'],
    globalSetup: 'packages/testkit/src/global-setup.ts',
    fileParallelism: false,
    // kafkajs sets a timer with a negative delay on every connection.
    execArgv: ['--disable-warning=TimeoutNegativeWarning'],
    reporters: 'verbose',
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
};
