// A school's database reports each change to a row.
import type { SeededRandom } from '../seeded-random.ts';
import type { Publisher } from './publisher.ts';

const COURSES = ['Algebra', 'Biology', 'History', 'Music', 'Physics', 'Spanish'];
const ROOMS = ['A1', 'B2', 'B4', 'C7'];

function buildChange(
  random: SeededRandom,
  timestamp: string,
  entityName: string,
  entityId: number,
  oldValues: object | null,
  newValues: object | null,
): object {
  const user = random.pick([18, 23, 5]);
  const operation = !oldValues ? 'INSERT' : newValues ? 'UPDATE' : 'DELETE';
  const data = {
    entityName,
    entityId,
    operation,
    oldValues,
    newValues,
    userId: `teacher_${user}`,
    ip: `198.51.100.${user}`,
    timestamp,
  };
  return { id: random.uuid(), metadata: { producedBy: 'school' }, data };
}

export const school: Publisher = {
  channel: 'kafka',
  format: 'entity-audited',
  address: 'demo.EntityAudited',
  actionsPerHour: 2,
  ordinary(random, time) {
    const [course, room, score] = [random.below(COURSES.length), random.below(ROOMS.length), 55 + random.below(35)];
    const enrolment = { course: COURSES[course], studentId: `student_${100 + random.below(80)}` };
    const [entity, id, before, after] = random.pick<[string, number, object | null, object | null]>([
      ['grades', 7000 + random.below(400), { score }, { score: score + 1 + random.below(9) }],
      ['enrolments', 4000 + random.below(900), null, enrolment],
      ['courses', 310 + course, { room: ROOMS[room], doorPin: '1180' }, { room: ROOMS.at(room - 1), doorPin: '4471' }],
      ['enrolments', 4000 + random.below(900), enrolment, null],
    ]);
    return [buildChange(random, time, entity, id, before, after)];
  },
  rare: {
    9: (random, time) => [
      JSON.stringify(buildChange(random, time, 'grades', 7012, { score: 61 }, { score: 68 })).replace('68', 'NaN'),
    ],
  },
};
