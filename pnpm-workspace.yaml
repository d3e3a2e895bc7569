packages:
  - packages/*
  - services/*
  - examples/*
  - bench
  - chaos
  - e2e

# The root's and the kit's `prepare` are for npm. They run pnpm, which must not run them in turn.
ignoreScripts: true

# Every native part comes prebuilt, so no dependency needs its install script.
allowBuilds:
  chdb: false
  cpu-features: false
  protobufjs: false
  ssh2: false

permissions:
  "@clickhouse/client":
    skills: false
