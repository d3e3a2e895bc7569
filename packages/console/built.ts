/** Where `vite build` puts the console. A server needs nothing else of this package. */
export const CONSOLE_FOLDER: URL = new URL('dist/', import.meta.url);
