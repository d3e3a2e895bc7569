const isRequirement = (fact) => /^(needs|may be) /.test(fact);

/** Whether a limit such as `needs maximum 20` is a relaxed form of an earlier limit. */
function isLooserLimit(requirement, earlier) {
  const [, kind, limit] = /^(needs (?:min|max)\w*) (\S+)$/.exec(requirement) ?? [];
  const before = kind && [...earlier].find((fact) => fact.startsWith(`${kind} `));
  if (!before) return false;
  const raised = Number(limit) - Number(before.slice(kind.length));
  return kind.includes('max') ? raised > 0 : raised < 0;
}

/** Whether a value that was accepted is still accepted, as part of a wider type. */
function isWidened(offer, facts) {
  const wider = ['takes anything', 'takes unknown', ...(/^takes ("|string )/.test(offer) ? ['takes string'] : [])];
  return offer.startsWith('takes ') && wider.some((fact) => facts.has(fact));
}

/** Returns a sentence for each way in which a program that relies on `promised` could fail against `now`. */
export function findBreaks(promised, now) {
  return [...promised.subjects].flatMap(([subject, earlier]) => {
    const facts = now.subjects.get(subject);
    if (!facts) return [`${subject} is gone`];
    const lost = [...earlier.difference(facts)].filter((fact) => !isRequirement(fact) && !isWidened(fact, facts));
    const added = [...facts.difference(earlier)].filter((fact) => isRequirement(fact) && !isLooserLimit(fact, earlier));
    return [...lost.map((fact) => `${subject} has lost: ${fact}`), ...added.map((fact) => `${subject} now ${fact}`)];
  });
}
