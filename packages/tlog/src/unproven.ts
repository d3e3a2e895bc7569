/** A signature or a proof doesn't hold. The sentence says which part fails. */
export class Unproven extends Error {}
