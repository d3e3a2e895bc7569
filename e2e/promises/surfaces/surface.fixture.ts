/**
 * What programs can rely on, as facts about each subject: a route, a field, a flag, an export.
 *
 * A fact that begins with `needs` or `may be` is a requirement on the program. A release may drop a requirement, but may
 * not add one to an existing subject. Any other fact is an offer. A release may add an offer, but may not remove one.
 */
export class Surface {
  subjects = new Map();

  static parse(text) {
    const surface = new Surface();
    for (const line of text.split(/\r?\n/).filter(Boolean)) surface.add(...line.split(' | '));
    return surface;
  }

  /** Ignores falsy facts, so that a caller can write `condition && 'fact'`. */
  add(subject, ...facts) {
    const known = this.subjects.get(subject) ?? new Set();
    for (const fact of facts) if (fact) known.add(fact);
    this.subjects.set(subject, known);
    return this;
  }

  toString() {
    const subjects = [...this.subjects.keys()].sort();
    return subjects.map((subject) => `${[subject, ...[...this.subjects.get(subject)].sort()].join(' | ')}\n`).join('');
  }
}
