import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserAgentParser } from './user-agent-parser.ts';

const userAgents = new UserAgentParser();

test.each([
  [
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36',
    { type: 'desktop', browser: 'Chrome', browserVersion: '141.0.0.0', os: 'Windows', osVersion: '10' },
  ],
  [
    'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
    { type: 'desktop', browser: 'Firefox', browserVersion: '140.0', os: 'Linux', osVersion: null },
  ],
  [
    'Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1',
    { type: 'mobile', browser: 'Mobile Safari', browserVersion: '17.5', os: 'iOS', osVersion: '17.5' },
  ],
  ['curl/8.5.0', null],
  ['\0💥', null],
  ['__proto__', null],
  [null, null],
])('the agent %j is parsed as %j', (userAgent, device) => {
  expect(userAgents.parse(userAgent)).toEqual(device);
});

test('any agent gives text or null for each part', async () => {
  const piece = fc.oneof(fc.constantFrom('Chrome/', 'Version/', ' (Windows NT ', 'Android ', '; ', ')'), fc.string());
  const check = fc.property(fc.array(piece), (pieces) => {
    for (const part of Object.values(userAgents.parse(pieces.join('')) ?? {})) {
      expect(part === null || (typeof part === 'string' && part !== '')).toBe(true);
    }
  });
  await fc.assert(check, { seed: 1, numRuns: 500 });
});
