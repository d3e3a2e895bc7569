import type { Device } from '@annals/record';
import { LRUCache } from 'lru-cache';
import UAParser from 'ua-parser-js';

const CACHED_AGENTS = 5000;
/**
 * `ua-parser-js` gives no device type for a computer. So an agent that has no type and names one of these systems
 * counts as a desktop.
 */
const DESKTOP = /\((?:Windows NT|Macintosh|X11|Wayland)\b/;

function parseUserAgent(userAgent: string): Device | null {
  const parser = new UAParser(userAgent);
  const [browser, os] = [parser.getBrowser(), parser.getOS()];
  const device = {
    type: parser.getDevice().type ?? (DESKTOP.test(userAgent) ? 'desktop' : null),
    browser: browser.name || null,
    browserVersion: browser.version || null,
    os: os.name || null,
    osVersion: os.version || null,
  };
  return Object.values(device).some(Boolean) ? device : null;
}

/** Reads the device, browser and operating system from a `User-Agent` text, and caches the results. */
export class UserAgentParser {
  readonly #cache = new LRUCache<string, { device: Device | null }>({
    max: CACHED_AGENTS,
    memoMethod: (userAgent) => ({ device: parseUserAgent(userAgent) }),
  });

  parse(userAgent: string | null): Device | null {
    return userAgent ? this.#cache.memo(userAgent).device : null;
  }
}
