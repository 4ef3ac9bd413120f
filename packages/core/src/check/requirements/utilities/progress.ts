import type { Requirement } from '../../requirement.js';

export const progressRequirements: readonly Requirement[] = [
  {
    id: 'progress-token',
    level: 'MUST',
    says: 'Progress names only a token that came with a request.',
    page: {
      '2024-11-05': 'basic/utilities/progress#behavior-requirements',
      '2026-07-28': 'basic/patterns/progress#behavior-requirements',
    },
    rule: 'progress/token',
  },
  {
    id: 'progress-increases',
    level: 'MUST',
    says: 'Each notification has more progress than the one before.',
    page: {
      '2024-11-05': 'basic/utilities/progress#progress-flow',
      '2026-07-28': 'basic/patterns/progress#progress-flow',
    },
    rule: 'progress/increases',
  },
  {
    id: 'progress-stops',
    level: 'MUST',
    says: 'Progress ends when the request is complete.',
    page: {
      '2024-11-05': 'basic/utilities/progress#implementation-notes',
      '2026-07-28': 'basic/patterns/progress#implementation-notes',
    },
    rule: 'progress/stops',
  },
  {
    id: 'progress-message',
    since: '2025-03-26',
    level: 'SHOULD',
    says: 'The message of a notification tells a person something useful.',
    page: {
      '2024-11-05': 'basic/utilities/progress#progress-flow',
      '2026-07-28': 'basic/patterns/progress#progress-flow',
    },
    unseen: 'usefulness is a matter of judgement',
  },
  {
    id: 'progress-rate',
    level: 'SHOULD',
    says: 'Progress is rate limited.',
    page: {
      '2024-11-05': 'basic/utilities/progress#implementation-notes',
      '2026-07-28': 'basic/patterns/progress#implementation-notes',
    },
    unseen: 'the specification sets no rate',
  },
  {
    id: 'cancellation-ignored',
    level: 'SHOULD',
    says: 'A cancellation that is malformed, or names an unknown or finished request, is ignored.',
    page: {
      '2024-11-05': 'basic/utilities/cancellation#error-handling',
      '2026-07-28': 'basic/patterns/cancellation#error-handling',
    },
    rule: 'cancellation/ignored',
  },
  {
    id: 'cancellation-race',
    level: 'MUST',
    says: 'A cancellation that crosses with the response does no harm.',
    page: {
      '2024-11-05': 'basic/utilities/cancellation#timing-considerations',
      '2026-07-28': 'basic/patterns/cancellation#timing-considerations',
    },
    rule: 'cancellation/in-flight',
  },
  {
    id: 'cancellation-own',
    until: '2025-11-25',
    level: 'MUST',
    says: 'A server cancels only requests that it made itself.',
    page: 'basic/utilities/cancellation#behavior-requirements',
    rule: 'cancellation/from-server',
  },
  {
    id: 'cancellation-subscriptions',
    since: '2026-07-28',
    level: 'MUST',
    says: 'A server sends a cancellation only to end a subscription.',
    page: 'basic/patterns/cancellation#behavior-requirements',
    rule: 'cancellation/from-server',
  },
  {
    id: 'cancellation-stops',
    level: 'SHOULD',
    says: 'A cancelled request is stopped, its resources are freed, and it gets no response.',
    page: {
      '2024-11-05': 'basic/utilities/cancellation#behavior-requirements',
      '2026-07-28': 'basic/patterns/cancellation#behavior-requirements',
    },
    unseen: 'a server may ignore the cancellation of what it cannot stop, which looks the same',
  },
  {
    id: 'cancellation-disconnect',
    since: '2026-07-28',
    level: 'MUST',
    says: 'Over HTTP, a client that disconnects has cancelled its request.',
    page: 'basic/patterns/cancellation#transport-specific-cancellation',
    unseen: 'nothing more can be heard on a closed stream',
  },
  {
    id: 'cancellation-logged',
    level: 'SHOULD',
    says: 'The reason for a cancellation is logged.',
    page: {
      '2024-11-05': 'basic/utilities/cancellation#implementation-notes',
      '2026-07-28': 'basic/patterns/cancellation#implementation-notes',
    },
    unseen: 'it happens inside the server',
  },
];
