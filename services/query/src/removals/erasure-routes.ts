import { randomUUID } from 'node:crypto';
import type { Files } from '@annals/files';
import { hasIdAsWord } from '@annals/filter';
import { type Api, Problem } from '@annals/http';
import type { Decoder } from '@annals/ingest';
import type { Ledger } from '@annals/ledger';
import { exportsOf, lettersOf, sealRequest } from '@annals/ledger';
import { repeated } from '@annals/runtime';
import { addJob, countMentionsOf, countRowsOf, recordOwnEvent, rulesForErasing } from '@annals/store';
import { z } from 'zod';
import { buildAuditEvent } from '../deeds.ts';
import { ADMIN, shortText, time } from '../parameters.ts';
import { addJobRoutes, type JobKind, jobSchema, jobWithId } from './job-routes.ts';

const MAX_IDS = 20;

const left = {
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
      ...left,
      unverified: z.int().describe("Left because they don't match the ledger"),
    }),
    deadLetters: z.object({ erased: z.int(), kept }),
    exports,
    signature: z.string().describe('A signed note, over all the other fields'),
  }),
};

const dryRun = z.object({
  rows: z.object({ erasable: z.int(), ...left }),
  mentions: z.int().describe("Other people's rows that hold one of the ids. They stay"),
  deadLetters: z.object({ erasable: z.array(z.uuid()), kept }),
  exports,
});

export function addErasureRoutes(api: Api, ledger: Ledger, files: Files, decoder: Decoder): void {
  const { settings } = ledger;
  const { postgres } = ledger.stores;

  api.add({
    ...ADMIN,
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
    answers: {
      200: { description: 'The dry run', schema: dryRun },
      202: { description: 'It is queued', schema: jobSchema(ERASURES) },
    },
    async handle(call) {
      if (!settings.ANNALS_ERASURE_ENABLED)
        throw new Problem(403, 'Erasure is off. Set ANNALS_ERASURE_ENABLED=true to allow it');
      const { person: ids, tenantId = null, reason = null } = call.body;
      if (ids.some((id) => id.trim() !== id))
        throw new Problem(400, 'person must not begin or end with a space', { parameter: 'person' });
      if (reason && hasIdAsWord(reason, ids))
        throw new Problem(400, 'reason must not name the person, since it is kept', { parameter: 'reason' });
      const person = { ids, tenantId };
      const footing = await ledger.current();

      if (call.body.dryRun) {
        await recordOwnEvent(
          postgres,
          buildAuditEvent(call, settings, { name: 'audit.erasure.previewed', tenantId, data: { reason } }),
        );
        const [view, rules] = [ledger.view(call.signal), rulesForErasing(person, ledger.rulesIn(footing.state))];
        return {
          rows: await countRowsOf(view, person, rules),
          mentions: await countMentionsOf(view, person, rules),
          deadLetters: await lettersOf(ledger, decoder, person, rules),
          exports: await exportsOf(ledger, files, person, rules, call.signal),
        };
      }

      const [id, requestedBy, requestedAt] = [randomUUID(), call.caller.id, new Date()];
      const request = sealRequest(footing, { id, person, reason, requestedBy, requestedAt: requestedAt.toISOString() });
      const event = buildAuditEvent(call, settings, {
        name: 'audit.erasure.requested',
        tenantId,
        data: { erasureId: id, reason },
      });
      await addJob(postgres, { id, kind: 'erasure', requestedBy, requestedAt, request }, [event]);
      return call.reply
        .code(202)
        .header('location', `${ERASURES.path}/${id}`)
        .send(await jobWithId(postgres, ERASURES, id));
    },
  });

  addJobRoutes(api, postgres, ERASURES);
}
