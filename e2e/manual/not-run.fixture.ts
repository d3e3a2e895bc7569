const BY_TRIAL = 'It installs from the registry for minutes. `npm run try-install` does the same';

/** The manual's blocks that no test runs as they are written, and why not. */
export const NOT_RUN = {
  'README.md#annals': 'It runs these tests. commands.live.test.ts starts the demo',
  'docs/architecture.md#architecture': 'It is a diagram',
  'docs/contributing.md#fuzzing-the-api': 'It needs Schemathesis, and takes minutes',
  'docs/installing.md#the-command': BY_TRIAL,
  'docs/installing.md#the-command:2': BY_TRIAL,
  'docs/installing.md#the-kit': BY_TRIAL,
  'docs/kubernetes.md#kubernetes': 'It needs Docker and Kubernetes. helm.live.test.ts renders the chart',
  'docs/ledger.md#after-a-rollback': 'It needs a rollback. ledger/continuity.live.test.ts makes one, and runs these',
  'docs/publishing.md#nats-jetstream': 'It needs the nats command, whose build takes longer than all of these tests',
  'docs/running.md#docker': 'It needs a Docker engine. infra.live.test.ts runs make-secrets, and checks the file',
};
