// A school's database reports each change to a row.
import type { SeededRandom } from '../lot.ts';
import type { Publisher } from './publisher.ts';

const COURSES = ['Algebra', 'Biology', 'History', 'Music', 'Physics', 'Spanish'];
const ROOMS = ['A1', 'B2', 'B4', 'C7'];

function change(
  lot: SeededRandom,
  timestamp: string,
  entityName: string,
  entityId: number,
  oldValues: object | null,
  newValues: object | null,
): object {
  const user = lot.of([18, 23, 5]);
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
  return { id: lot.uuid(), metadata: { producedBy: 'school' }, data };
}

export const school: Publisher = {
  channel: 'kafka',
  format: 'entity-audited',
  address: 'demo.EntityAudited',
  hourly: 2,
  ordinary(lot, time) {
    const [course, room, score] = [lot.below(COURSES.length), lot.below(ROOMS.length), 55 + lot.below(35)];
    const enrolment = { course: COURSES[course], studentId: `student_${100 + lot.below(80)}` };
    const [entity, id, before, after] = lot.of<[string, number, object | null, object | null]>([
      ['grades', 7000 + lot.below(400), { score }, { score: score + 1 + lot.below(9) }],
      ['enrolments', 4000 + lot.below(900), null, enrolment],
      ['courses', 310 + course, { room: ROOMS[room], doorPin: '1180' }, { room: ROOMS.at(room - 1), doorPin: '4471' }],
      ['enrolments', 4000 + lot.below(900), enrolment, null],
    ]);
    return [change(lot, time, entity, id, before, after)];
  },
  rare: {
    9: (lot, time) => [
      JSON.stringify(change(lot, time, 'grades', 7012, { score: 61 }, { score: 68 })).replace('68', 'NaN'),
    ],
  },
};
