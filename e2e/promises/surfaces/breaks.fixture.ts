// The breaks since the last release that were made on purpose, because users gain from them.
// Each key is the sentence that the guard prints, and its value is the heading of the upgrade step in CHANGELOG.md.
// Empty this list when you make a release.

export const ACCEPTED_BREAKS = {
  'ANNALS_RETENTION_MONTHS has lost: default 24': 'A stated retention now applies to CloudEvents',
};
