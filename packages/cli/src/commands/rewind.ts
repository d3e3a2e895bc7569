import { Decoder, type RewindResult, rewind } from '@annals/ingest';
import { type Context, StartError } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';
import { connectRemoteStorage, createSources } from '../connections.ts';
import { createQuietContext, openExistingLog } from '../open-ledger.ts';
import { parseTimeFlag } from '../options.ts';
import { Progress } from '../progress.ts';
import { chooseRoles } from '../roles.ts';
import { escapeControls, formatCount, write } from '../terminal.ts';

const BUS_SETTINGS = { nats: 'ANNALS_NATS_URL', kafka: 'ANNALS_KAFKA_BROKERS' } as const;

type Bus = keyof typeof BUS_SETTINGS;

async function openLocalStorage(context: Context, cleanUp: AsyncDisposableStack): Promise<Storage> {
  const ledgerParts = await openExistingLog(cleanUp);
  const { keepSealing, LocalStorage, openEnrichment } = await import('@annals/storage');
  const stopping = new AbortController();
  const sealing = keepSealing(ledgerParts, context, stopping.signal);
  cleanUp.defer(async () => {
    stopping.abort();
    await sealing;
  });
  return new LocalStorage(ledgerParts, await openEnrichment(context, stopping.signal), context);
}

export async function rewindBuses(named: readonly Bus[], flags: { from?: string; since?: string }): Promise<void> {
  const from = parseTimeFlag(flags.from ?? flags.since, 'from');
  if (from === undefined) throw new StartError('--from or --since must say how far to go back');
  if (from > Date.now()) throw new StartError('--from must be in the past');
  const context = createQuietContext();
  const { settings } = context;
  const buses =
    named.length > 0 ? named : (Object.keys(BUS_SETTINGS) as Bus[]).filter((bus) => settings[BUS_SETTINGS[bus]]);
  if (buses.length === 0) throw new StartError(`${Object.values(BUS_SETTINGS).join(' or ')} must be set`);
  const roles = chooseRoles(
    buses.map((bus) => `ingestor-${bus}` as const),
    settings,
  );

  await using cleanUp = new AsyncDisposableStack();
  const storage =
    (settings.ANNALS_STORAGE_URL && connectRemoteStorage(roles, context)) || (await openLocalStorage(context, cleanUp));
  await storage.check();
  const decoder = await Decoder.open(settings);
  for (const source of await createSources(roles, context)) {
    const formatResult = ({ stored, quarantined }: RewindResult): string =>
      `${source.channel}: ${formatCount(stored, 'message')} stored or there already, ${quarantined.toLocaleString('en')} quarantined`;
    using bar = new Progress(`Reading ${source.channel}`, false);
    const result = await rewind({ source, storage, decoder }, from, (soFar) => bar.show(0, formatResult(soFar)));
    bar.end();
    await write(
      [formatResult(result), ...result.warnings.map((warning) => `  ${escapeControls(warning)}`), ''].join('\n'),
    );
  }
}
