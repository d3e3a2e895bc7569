import { expect, test } from 'vitest';
import { combinePolicies } from './retention-policies.ts';

const policy = (months, rules = []) => ({ months, cloudEventsMonths: months, rules });

test('the configured policy is in force in a new log', () => {
  expect(combinePolicies([], policy(24))).toEqual({ inForce: [policy(24)], isConfiguredShorter: false });
});

test('an unchanged setting returns the recorded array itself, so that no control entry is written', () => {
  const recorded = [policy(24)];
  expect(combinePolicies(recorded, policy(24)).inForce).toBe(recorded);
});

test('a longer setting takes effect at once', () => {
  expect(combinePolicies([policy(24)], policy(36))).toEqual({ inForce: [policy(36)], isConfiguredShorter: false });
});

test('a shorter setting waits for confirmation', () => {
  expect(combinePolicies([policy(24)], policy(12))).toEqual({ inForce: [policy(24)], isConfiguredShorter: true });
});

test('a setting that is longer for some rows and shorter for others is in force beside the recorded policy', () => {
  const mixed = policy(12, [{ tenantId: 'acme', months: 60 }]);
  expect(combinePolicies([policy(24)], mixed)).toEqual({ inForce: [policy(24), mixed], isConfiguredShorter: true });
});

test('dropping a rule that forbids erasure waits for confirmation', () => {
  const recorded = [policy(24, [{ eventType: 'payment.*', erasable: false }])];
  expect(combinePolicies(recorded, policy(24))).toEqual({ inForce: recorded, isConfiguredShorter: true });
});
