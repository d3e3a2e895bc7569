import { outboxBus } from '@annals/testkit';
import { conformance } from '@annals/testkit/conformance';

conformance('outbox', outboxBus);
