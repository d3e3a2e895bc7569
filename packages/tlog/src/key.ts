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

/** What PKCS #8 puts before an Ed25519 seed. */
const PKCS8_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

export function encryptBytes(key: Buffer, plain: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** `null` unless the bytes were encrypted with this key. */
export function decryptBytes(key: Buffer, bytes: Buffer): Buffer | null {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    return null;
  }
}

/** These two do the same with the encrypted bytes in base64. */
export const encrypt = (key: Buffer, plain: Uint8Array): string => encryptBytes(key, plain).toString('base64');
export const decrypt = (key: Buffer, text: string): Buffer | null => decryptBytes(key, Buffer.from(text, 'base64'));

/** The keys that one secret gives: to sign, to vouch for what isn't signed yet, to lock other keys away, and for links and dead letters. */
export class LedgerKey {
  /** Ed25519, in base64. */
  readonly publicKey: string;
  /** For `encrypt`ing a download link, which every process can then read. */
  readonly linking: Buffer;
  /** For encrypting dead letters. */
  readonly deadLetters: Buffer;
  readonly #signing: KeyObject;
  readonly #vouching: Buffer;
  readonly #locking: Buffer;

  /** `secret` is 64 hex digits. */
  constructor(secret: string) {
    const derived = (use: string): Buffer =>
      Buffer.from(hkdfSync('sha256', Buffer.from(secret, 'hex'), '', `annals ledger ${use}`, 32));
    const key = Buffer.concat([PKCS8_HEAD, derived('signing')]);
    this.#signing = createPrivateKey({ format: 'der', type: 'pkcs8', key });
    const exported = createPublicKey(this.#signing).export({ format: 'der', type: 'spki' });
    this.publicKey = exported.subarray(-32).toString('base64');
    this.#vouching = derived('vouching');
    this.#locking = derived('locking');
    this.linking = derived('linking');
    this.deadLetters = derived('dead letters');
  }

  sign(text: string): Buffer {
    return sign(null, Buffer.from(text), this.#signing);
  }

  /** An HMAC, in hex. */
  mac(text: string): string {
    return createHmac('sha256', this.#vouching).update(text).digest('hex');
  }

  vouchesFor({ text, mac }: { text: string; mac: string }): boolean {
    const [given, due] = [Buffer.from(mac), Buffer.from(this.mac(text))];
    return given.length === due.length && timingSafeEqual(given, due);
  }

  lock(plain: Uint8Array): string {
    return encrypt(this.#locking, plain);
  }

  unlock(locked: string): Buffer | null {
    return decrypt(this.#locking, locked);
  }
}
