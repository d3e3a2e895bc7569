import { sqsBus } from '@annals/testkit';
import { conformance } from '@annals/testkit/conformance';

conformance('sqs', sqsBus);
