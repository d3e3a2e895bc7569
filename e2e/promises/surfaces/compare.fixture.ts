const isDemand = (fact) => /^(needs|may be) /.test(fact);

/** Whether a limit such as `needs maximum 20` is an earlier one, relaxed. */
function isLooserLimit(demand, earlier) {
  const [, kind, limit] = /^(needs (?:min|max)\w*) (\S+)$/.exec(demand) ?? [];
  const before = kind && [...earlier].find((fact) => fact.startsWith(`${kind} `));
  if (!before) return false;
  const raised = Number(limit) - Number(before.slice(kind.length));
  return kind.includes('max') ? raised > 0 : raised < 0;
}

/** Whether a value that was taken is now one of many more. */
function isWidened(offer, facts) {
  const wider = ['takes anything', 'takes unknown', ...(/^takes ("|string )/.test(offer) ? ['takes string'] : [])];
  return offer.startsWith('takes ') && wider.some((fact) => facts.has(fact));
}

/** A sentence for each way in which a program that relies on `promised` could fail against `now`. */
export function breaches(promised, now) {
  return [...promised.subjects].flatMap(([subject, earlier]) => {
    const facts = now.subjects.get(subject);
    if (!facts) return [`${subject} is gone`];
    const lost = [...earlier.difference(facts)].filter((fact) => !isDemand(fact) && !isWidened(fact, facts));
    const asked = [...facts.difference(earlier)].filter((fact) => isDemand(fact) && !isLooserLimit(fact, earlier));
    return [...lost.map((fact) => `${subject} has lost: ${fact}`), ...asked.map((fact) => `${subject} now ${fact}`)];
  });
}
