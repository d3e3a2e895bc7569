import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { pretty } from '../api/exact-json.ts';
import type { Export } from '../api/types.ts';
import { download, saveAs } from '../ui/take-away.tsx';
import { tellFailure } from '../ui/toasts.tsx';
import { fileStateOf } from './file-state.ts';

/**
 * A download link needs no Authorization header, so the browser streams the file to disk and the page never holds it.
 */
async function saveFile(id: string): Promise<void> {
  download(`.${(await call('post', '/v1/exports/{id}/link', { id })).path}`);
}

/** Saves the manifest under the name that `annals verify` looks for beside the export's file. */
async function saveManifest(id: string): Promise<void> {
  const manifest = await call('get', '/v1/exports/{id}/manifest', { id });
  saveAs(`${manifest.fileName}.manifest.json`, pretty(manifest));
}

export function Downloads({ job }: { job: Export }): ReactNode {
  return (
    <>
      {fileStateOf(job) === 'kept' && (
        <button type="button" className="button small" onClick={() => saveFile(job.id).catch(tellFailure)}>
          <Download />
          Download
        </button>
      )}
      {job.hasManifest && (
        <button type="button" className="button small" onClick={() => saveManifest(job.id).catch(tellFailure)}>
          Manifest
        </button>
      )}
    </>
  );
}
