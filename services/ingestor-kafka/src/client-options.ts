import { getTlsOptions, type Settings } from '@annals/runtime';
import type { BaseOptions } from '@platformatic/kafka';

const MECHANISMS = { plain: 'PLAIN', 'scram-sha-256': 'SCRAM-SHA-256', 'scram-sha-512': 'SCRAM-SHA-512' } as const;

/** Where the brokers are, and who Annals is to them. */
export function clientOptions(settings: Settings): BaseOptions {
  const tls = getTlsOptions('KAFKA', settings) ?? (settings.ANNALS_KAFKA_TLS ? {} : undefined);
  const {
    ANNALS_KAFKA_SASL_MECHANISM: mechanism,
    ANNALS_KAFKA_SASL_USERNAME: username,
    ANNALS_KAFKA_SASL_PASSWORD: password,
  } = settings;
  const brokers = settings.ANNALS_KAFKA_BROKERS ?? [];
  return {
    clientId: 'annals',
    bootstrapBrokers: brokers,
    // Hosted brokers route by the name in the handshake, which may not be an IP address.
    ...(tls && { tls, tlsServerName: brokers.every((broker) => !/^(\[|[\d.]+:)/.test(broker)) }),
    ...(mechanism && { sasl: { mechanism: MECHANISMS[mechanism], username, password } }),
    // Callers do the patient retrying.
    retries: 3,
    retryDelay: 250,
  };
}
