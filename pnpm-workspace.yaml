packages:
  - packages/*
  - services/*
  - examples/*
  - bench
  - chaos
  - e2e

# Every native part comes prebuilt, so no dependency needs its install script.
allowBuilds:
  chdb: false
  cpu-features: false
  protobufjs: false
  ssh2: false

permissions:
  "@clickhouse/client":
    skills: false
