import type { Call } from '@annals/http';
import { type EventNames, type Happening, type OwnEvent, ownEvent } from '@annals/own-events';
import { cut, LIMITS } from '@annals/record';

/** The event that records what a caller did, with who they are and where they called from. */
export function buildAuditEvent(
  { caller, request }: Call,
  names: EventNames,
  happening: Omit<Happening, 'actorId'>,
): OwnEvent {
  const agent = request.headers['user-agent'];
  const origin = {
    actorName: caller.name ?? undefined,
    ip: request.ip,
    userAgent: agent && cut(agent, LIMITS.requestCharacters),
  };
  return ownEvent(names, { ...happening, actorId: caller.id, data: { ...happening.data, ...origin } });
}
