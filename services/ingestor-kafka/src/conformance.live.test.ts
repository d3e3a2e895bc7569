import { kafkaBus } from '@annals/testkit';
import { conformance } from '@annals/testkit/conformance';

conformance('kafka', kafkaBus);
