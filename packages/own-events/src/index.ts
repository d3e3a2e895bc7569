// The events that Annals itself emits, such as alerts and audit events, and the reports from which it raises alerts.
export * from './alert.ts';
export * from './own-event.ts';
export * from './source-report.ts';
