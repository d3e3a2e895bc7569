/**
 * What programs can rely on, as facts about each subject: a route, a field, a flag, an export.
 *
 * A fact that begins with `needs` or `may be` asks something of the program. It may go, and may not come to a subject that
 * programs already use. Any other fact offers something. It may come, and may not go.
 */
export class Surface {
  subjects = new Map();

  static parse(text) {
    const surface = new Surface();
    for (const line of text.split(/\r?\n/).filter(Boolean)) surface.add(...line.split(' | '));
    return surface;
  }

  /** Leaves out a fact that is falsy, so that a condition can stand before it. */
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
