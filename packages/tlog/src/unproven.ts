/** A signature or a proof is invalid. The message says which part failed. */
export class Unproven extends Error {}
