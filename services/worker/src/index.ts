// The worker role: the background work that deletes rows or reads the whole log.
import { openFiles } from '@annals/files';
import type { Decoder } from '@annals/ingest';
import type { Ledger } from '@annals/ledger';
import type { Context } from '@annals/runtime';
import { patrol } from './background-verifier.ts';
import { sendHeartbeats } from './heartbeat.ts';
import { runRemovals } from './removal-jobs.ts';

/** Prepares the role, and returns its work, which goes on until the signal aborts. */
export async function createWorker(
  ledger: Ledger,
  decoder: Decoder,
  context: Context,
): Promise<(stop: AbortSignal) => Promise<void>> {
  const files = await openFiles(context.settings);
  return async (stop) => {
    void patrol(ledger, context, stop);
    await Promise.all([
      sendHeartbeats(ledger.stores.postgres, context, stop),
      runRemovals({ ledger, files, decoder, context }, stop),
    ]);
  };
}
