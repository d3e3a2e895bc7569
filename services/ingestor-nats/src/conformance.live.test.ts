import { natsBus } from '@annals/testkit';
import { conformance } from '@annals/testkit/conformance';

conformance('nats', natsBus);
