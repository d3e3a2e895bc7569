export * from './authenticator.ts';
export { newKeyToken } from './keys.ts';
