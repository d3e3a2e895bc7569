import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createPrivateKey,
  createPublicKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
  sign,
  timingSafeEqual,
} from 'node:crypto';

/** The bytes that come before an Ed25519 seed in a PKCS #8 key. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Encrypts with AES-256-GCM. The result is the nonce, the ciphertext and the tag, in that order. */
export function encryptBytes(key: Buffer, plain: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Returns `null` if the bytes were encrypted with another key, or have been changed. */
export function decryptBytes(key: Buffer, bytes: Buffer): Buffer | null {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    return null;
  }
}

export const encrypt = (key: Buffer, plain: Uint8Array): string => encryptBytes(key, plain).toString('base64');
export const decrypt = (key: Buffer, text: string): Buffer | null => decryptBytes(key, Buffer.from(text, 'base64'));

/**
 * The five keys that are derived from one ledger secret. They sign checkpoints, authenticate entries that aren't sealed
 * yet, wrap other keys, encrypt download links, and encrypt dead letters.
 */
export class LedgerKey {
  /** The Ed25519 public key, in base64. */
  readonly publicKey: string;
  /** Encrypts download links, so that any process can read a link that another process made. */
  readonly linking: Buffer;
  readonly deadLetters: Buffer;
  readonly #signingKey: KeyObject;
  readonly #macKey: Buffer;
  readonly #wrappingKey: Buffer;

  /** `secret` is 64 hex digits. */
  constructor(secret: string) {
    // The labels go into the derivation, so changing a label would change the key.
    const deriveKey = (label: string): Buffer =>
      Buffer.from(hkdfSync('sha256', Buffer.from(secret, 'hex'), '', `annals ledger ${label}`, 32));
    const key = Buffer.concat([PKCS8_PREFIX, deriveKey('signing')]);
    this.#signingKey = createPrivateKey({ format: 'der', type: 'pkcs8', key });
    const exported = createPublicKey(this.#signingKey).export({ format: 'der', type: 'spki' });
    this.publicKey = exported.subarray(-32).toString('base64');
    this.#macKey = deriveKey('vouching');
    this.#wrappingKey = deriveKey('locking');
    this.linking = deriveKey('linking');
    this.deadLetters = deriveKey('dead letters');
  }

  sign(text: string): Buffer {
    return sign(null, Buffer.from(text), this.#signingKey);
  }

  /** Returns the HMAC-SHA-256 of the text, in hex. */
  mac(text: string): string {
    return createHmac('sha256', this.#macKey).update(text).digest('hex');
  }

  hasValidMac({ text, mac }: { text: string; mac: string }): boolean {
    const [given, expected] = [Buffer.from(mac), Buffer.from(this.mac(text))];
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  /** Encrypts another key, so that it can be stored in a control entry. */
  wrapKey(plain: Uint8Array): string {
    return encrypt(this.#wrappingKey, plain);
  }

  /** Returns `null` if another ledger key did the wrapping. */
  unwrapKey(wrapped: string): Buffer | null {
    return decrypt(this.#wrappingKey, wrapped);
  }
}
