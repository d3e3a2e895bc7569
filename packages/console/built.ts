/** The folder that `vite build` writes the console to. The server needs nothing else from this package. */
export const CONSOLE_FOLDER: URL = new URL('dist/', import.meta.url);
