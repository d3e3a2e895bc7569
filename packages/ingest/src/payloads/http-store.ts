import { percentDecode } from '@annals/record';
import { Outage } from '@annals/runtime';
import { type PayloadStore, payloadUnavailable } from './store.ts';

const MISSING_STATUSES = [404, 410];
/** These statuses object to the payload's id, so a retry would get the same answer. */
const BAD_ID_STATUSES = [400, 414, 422];

/** Fetches payloads from a URL in which `{id}` stands for the payload's id. A token wins over credentials in the URL. */
export function createHttpPayloadStore(urlTemplate: string, token: string | undefined): PayloadStore {
  const { username, password } = new URL(urlTemplate);
  const basicAuth = username && `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}`;
  const authorization = token ? `Bearer ${token}` : basicAuth;
  return {
    async open(id, signal) {
      const url = Object.assign(new URL(urlTemplate.replaceAll('{id}', encodeURIComponent(id))), {
        username: '',
        password: '',
      });
      const headers = authorization ? { authorization } : undefined;
      const { status, body } = await fetch(url, { headers, redirect: 'manual', signal });
      if (status === 200 && body) return body;
      await body?.cancel();
      if (MISSING_STATUSES.includes(status)) throw payloadUnavailable("doesn't exist");
      if (BAD_ID_STATUSES.includes(status)) throw payloadUnavailable(`has an id that its store refuses with ${status}`);
      if (status >= 300 && status < 400) throw payloadUnavailable('is behind a redirect, which Annals never follows');
      throw new Outage(`it answered ${status}`);
    },
  };
}
