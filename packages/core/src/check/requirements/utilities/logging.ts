import type { Requirement } from '../../requirement.js';

export const loggingRequirements: readonly Requirement[] = [
  {
    id: 'logging-declared',
    level: 'MUST',
    says: 'A server that sends log messages declares the logging capability.',
    page: 'server/utilities/logging#capabilities',
    rule: 'logging/declared',
  },
  {
    id: 'logging-requested',
    since: '2026-07-28',
    level: 'MUST',
    says: 'Log messages are sent only for a request that sets a level, and only on the stream of its response.',
    page: 'server/utilities/logging#per-request-log-level',
    rule: 'logging/requested',
  },
  {
    id: 'logging-level',
    level: 'SHOULD',
    says: 'Messages below the level that the client set are not sent.',
    page: {
      '2024-11-05': 'server/utilities/logging#setting-log-level',
      '2026-07-28': 'server/utilities/logging#per-request-log-level',
    },
    rule: 'logging/level',
  },
  {
    id: 'logging-invalid-level',
    level: 'SHOULD',
    says: 'An unknown level gives error -32602.',
    page: 'server/utilities/logging#error-handling',
    rule: 'logging/invalid-level',
  },
  {
    id: 'logging-internal-error',
    level: 'SHOULD',
    says: 'An internal or configuration error has the code -32603.',
    page: 'server/utilities/logging#error-handling',
    unseen: 'an internal error cannot be brought about from outside',
  },
  {
    id: 'logging-credentials',
    level: 'MUST',
    says: 'Log messages hold no credentials.',
    page: 'server/utilities/logging#security',
    rule: 'logging/credentials',
  },
  {
    id: 'logging-sensitive',
    level: 'MUST',
    says: 'Log messages hold no other secrets, personal data or details that help an attacker.',
    page: 'server/utilities/logging#security',
    unseen: 'only the author knows what is sensitive and who may see it',
  },
  {
    id: 'logging-manners',
    level: 'SHOULD',
    says: 'Log messages are rate limited, carry context and use consistent logger names.',
    page: 'server/utilities/logging#implementation-considerations',
    unseen: 'the specification sets no measure for these',
  },
  {
    id: 'logging-deprecated',
    since: '2026-07-28',
    level: 'SHOULD',
    says: 'New servers log to stderr or OpenTelemetry instead.',
    page: 'server/utilities/logging',
    unseen: 'the age of a server does not show',
  },
];
