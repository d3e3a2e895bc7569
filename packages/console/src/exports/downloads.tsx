import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { fetchJson } from '../api/client.ts';
import { formatJson } from '../api/exact-json.ts';
import type { Export } from '../api/types.ts';
import { download, saveAs } from '../ui/download.ts';
import { showErrorToast } from '../ui/toasts.tsx';
import { getFileState } from './file-state.ts';

/**
 * A download link needs no Authorization header, so the browser streams the file to disk and the page never holds it.
 */
async function saveFile(id: string): Promise<void> {
  download(`.${(await fetchJson('post', '/v1/exports/{id}/link', { id })).path}`);
}

/** Saves the manifest under the name that `annals verify` looks for beside the export's file. */
async function saveManifest(id: string): Promise<void> {
  const manifest = await fetchJson('get', '/v1/exports/{id}/manifest', { id });
  saveAs(`${manifest.fileName}.manifest.json`, formatJson(manifest));
}

export function Downloads({ job }: { job: Export }): ReactNode {
  return (
    <>
      {getFileState(job) === 'kept' && (
        <button type="button" className="button small" onClick={() => saveFile(job.id).catch(showErrorToast)}>
          <Download />
          Download
        </button>
      )}
      {job.hasManifest && (
        <button type="button" className="button small" onClick={() => saveManifest(job.id).catch(showErrorToast)}>
          Manifest
        </button>
      )}
    </>
  );
}
