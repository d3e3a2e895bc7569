// The breaks since the last release that were made on purpose, because users gain from them.
// Each is the guard's own sentence, with the heading of its upgrade step in CHANGELOG.md. A release empties this list.

export const ACCEPTED_BREAKS = {
  'ANNALS_RETENTION_MONTHS has lost: default 24': 'A stated retention now applies to CloudEvents',
};
