// The golden messages whose id was wrong in format 1, and so has changed. The changelog must name each cause.

export const CHANGED_IDS = {
  'entity-audited': {
    'in an envelope': "Its envelope id isn't globally unique",
    'with no envelope, and every kind of key': 'its id was a hash over a value that is now redacted',
  },
};
