import { percentDecode } from '@annals/record';
import { Outage } from '@annals/runtime';
import { type PayloadStore, unavailable } from './store.ts';

const MISSING = [404, 410];
/** These are about the id, and would be given again. */
const REFUSED = [400, 414, 422];

export function httpStore(template: string, token: string | undefined): PayloadStore {
  const { username, password } = new URL(template);
  const basic = username && `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}`;
  const authorization = token ? `Bearer ${token}` : basic;
  return {
    async open(id, signal) {
      const url = Object.assign(new URL(template.replaceAll('{id}', encodeURIComponent(id))), {
        username: '',
        password: '',
      });
      const headers = authorization ? { authorization } : undefined;
      const { status, body } = await fetch(url, { headers, redirect: 'manual', signal });
      if (status === 200 && body) return body;
      await body?.cancel();
      if (MISSING.includes(status)) throw unavailable("doesn't exist");
      if (REFUSED.includes(status)) throw unavailable(`has an id that its store refuses with ${status}`);
      if (status >= 300 && status < 400) throw unavailable('is behind a redirect, which Annals never follows');
      throw new Outage(`it answered ${status}`);
    },
  };
}
