import { addInput, addOutput } from './json-schema.fixture.ts';
import { Surface } from './surface.fixture.ts';

/** Of the routes by which other roles reach storage. During an upgrade, those roles are of the release before. */
export function wireSurface(wire) {
  const surface = new Surface();
  for (const [name, route] of Object.entries(wire.ROUTES)) {
    const [request, answer = wire.doneAnswer] = [wire[`${name}Request`], wire[`${name}Answer`]];
    if (request) addInput(surface, `${route} body`, request.toJSONSchema({ io: 'input' }));
    addOutput(surface, `${route} answer`, answer.toJSONSchema());
  }
  return surface;
}
