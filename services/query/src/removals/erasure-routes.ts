import { randomUUID } from 'node:crypto';
import { hasIdAsWord } from '@annals/filter';
import { type Api, Problem } from '@annals/http';
import {
  type DeadLetterSearchDependencies,
  type ExportSearchDependencies,
  encryptErasureRequest,
  findDeadLettersWithPerson,
  findExportsWithPerson,
  type LedgerParts,
} from '@annals/ledger';
import { repeated } from '@annals/runtime';
import { addJob, countPersonMentions, countPersonRows, recordOwnEvent, rulesForErasing } from '@annals/store';
import { z } from 'zod';
import { buildAuditEvent } from '../audit-event.ts';
import { ADMIN_ROUTE, shortText, time } from '../parameters.ts';
import { addJobRoutes, type JobKind, jobSchema, readJobSummary } from './job-routes.ts';

const MAX_IDS = 20;

const keptRows = {
  held: z.int().describe('Under a legal hold'),
  retained: z.int().describe('Under a rule that is not erasable'),
};
const kept = z.int().describe('Those that a hold or such a rule may cover');
const exports = z.array(z.uuid()).describe('Those that held the person. Whoever downloaded one still has it');

const ERASURES: JobKind = {
  kind: 'erasure',
  path: '/v1/erasures',
  noun: 'erasure',
  field: 'receipt',
  outcome: z.object({
    erasureId: z.uuid(),
    tenantId: z.string().nullable(),
    reason: z.string().nullable(),
    requestedBy: z.string(),
    requestedAt: time,
    completedAt: time,
    rows: z.object({
      erased: z.int(),
      ...keptRows,
      unverified: z.int().describe("Left because they don't match the ledger"),
    }),
    deadLetters: z.object({ erased: z.int(), kept }),
    exports,
    signature: z.string().describe('A signed note, over all the other fields'),
  }),
};

const dryRun = z.object({
  rows: z.object({ erasable: z.int(), ...keptRows }),
  mentions: z.int().describe("Other people's rows that hold one of the ids. They stay"),
  deadLetters: z.object({ erasable: z.array(z.uuid()), kept }),
  exports,
});

type ErasureRouteDependencies = DeadLetterSearchDependencies &
  ExportSearchDependencies &
  Pick<LedgerParts, 'retention' | 'eventNames'>;

export function addErasureRoutes(api: Api, dependencies: ErasureRouteDependencies, isErasureEnabled: boolean): void {
  const { ledger, retention, postgres, openView, eventNames } = dependencies;

  api.add({
    ...ADMIN_ROUTE,
    method: 'POST',
    path: ERASURES.path,
    summary: 'Erase a person, or see what that would take',
    description: 'It needs ANNALS_ERASURE_ENABLED, and cannot be undone.',
    body: z.object({
      person: repeated(shortText)
        .refine((ids) => ids.length <= MAX_IDS, `may have ${MAX_IDS} ids at most`)
        .describe('Their actorId, actorEmail or dataSubjectId, or a list of those'),
      tenantId: shortText.nullish().describe('The tenant in which those are theirs: every tenant unless given'),
      reason: shortText.nullish().describe('Such as a case number. It is kept, so it must not name them'),
      dryRun: z.boolean('must be true or false').optional(),
    }),
    responses: {
      200: { description: 'The dry run', schema: dryRun },
      202: { description: 'It is queued', schema: jobSchema(ERASURES) },
    },
    async handle(call) {
      if (!isErasureEnabled) throw new Problem(403, 'Erasure is off. Set ANNALS_ERASURE_ENABLED=true to allow it');
      // The worker must spare every row that this process's rules protect.
      await retention.recordConfigured();
      const { person: ids, tenantId = null, reason = null } = call.body;
      if (ids.some((id) => id.trim() !== id))
        throw new Problem(400, 'person must not begin or end with a space', { parameter: 'person' });
      if (reason && hasIdAsWord(reason, ids))
        throw new Problem(400, 'reason must not name the person, since it is kept', { parameter: 'reason' });
      const person = { ids, tenantId };
      const verified = await ledger.current();

      if (call.body.dryRun) {
        await recordOwnEvent(
          postgres,
          buildAuditEvent(call, eventNames, { name: 'audit.erasure.previewed', tenantId, data: { reason } }),
        );
        const [view, rules] = [openView(call.signal), rulesForErasing(person, retention.getRules(verified.state))];
        return {
          rows: await countPersonRows(view, person, rules),
          mentions: await countPersonMentions(view, person, rules),
          deadLetters: await findDeadLettersWithPerson(dependencies, person, rules),
          exports: await findExportsWithPerson(dependencies, person, rules, call.signal),
        };
      }

      const [id, requestedBy, requestedAt] = [randomUUID(), call.caller.id, new Date()];
      const request = encryptErasureRequest(verified, {
        id,
        person,
        reason,
        requestedBy,
        requestedAt: requestedAt.toISOString(),
      });
      const event = buildAuditEvent(call, eventNames, {
        name: 'audit.erasure.requested',
        tenantId,
        data: { erasureId: id, reason },
      });
      await addJob(postgres, { id, kind: 'erasure', requestedBy, requestedAt, request }, [event]);
      return call.reply
        .code(202)
        .header('location', `${ERASURES.path}/${id}`)
        .send(await readJobSummary(postgres, ERASURES, id));
    },
  });

  addJobRoutes(api, postgres, ERASURES);
}
