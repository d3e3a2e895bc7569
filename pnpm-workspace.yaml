packages:
  - packages/*
  - services/*
  - examples/*
  - bench
  - chaos
  - e2e

# The `prepare` scripts of the root and the kit are meant for npm. They call pnpm, so pnpm must not call them back.
ignoreScripts: true

# All native code comes prebuilt, so no dependency needs its install script.
allowBuilds:
  chdb: false
  cpu-features: false
  protobufjs: false
  ssh2: false

permissions:
  "@clickhouse/client":
    skills: false
