export * from './authenticator.ts';
export { generateKeyToken } from './keys.ts';
