import type { Device } from '@annals/record';
import { LRUCache } from 'lru-cache';
import UAParser from 'ua-parser-js';

const CACHED_AGENTS = 5000;
/** The parser names no type for a computer. An agent of one of these systems that has none is on one. */
const DESKTOP = /\((?:Windows NT|Macintosh|X11|Wayland)\b/;

function parse(userAgent: string): Device | null {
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

/** Tells what a user agent is. */
export class Devices {
  readonly #known = new LRUCache<string, { device: Device | null }>({
    max: CACHED_AGENTS,
    memoMethod: (userAgent) => ({ device: parse(userAgent) }),
  });

  of(userAgent: string | null): Device | null {
    return userAgent ? this.#known.memo(userAgent).device : null;
  }
}
