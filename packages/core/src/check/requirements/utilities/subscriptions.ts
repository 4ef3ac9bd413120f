import type { Requirement } from '../../requirement.js';

export const subscriptionsRequirements: readonly Requirement[] = [
  {
    id: 'subscriptions-acknowledged',
    since: '2026-07-28',
    level: 'MUST',
    says: "The first message of a subscription is an acknowledgement with the request's id.",
    page: 'basic/patterns/subscriptions#acknowledgment',
    rule: 'subscriptions/acknowledged',
  },
  {
    id: 'subscriptions-served',
    since: '2026-07-28',
    level: 'SHOULD',
    says: 'A server that declares listChanged or subscribe takes subscriptions.',
    page: 'basic/patterns/subscriptions#opening-a-stream',
    rule: 'subscriptions/acknowledged',
  },
  {
    id: 'subscriptions-filter',
    since: '2026-07-28',
    level: 'MUST',
    says: 'A subscription gets only the kinds of notification that it asked for.',
    page: 'basic/patterns/subscriptions#opening-a-stream',
    rule: 'subscriptions/filter',
  },
  {
    id: 'subscriptions-id',
    since: '2026-07-28',
    level: 'MUST',
    says: 'Changes go only to subscriptions, and each message on one carries its id.',
    page: 'basic/patterns/subscriptions#receiving-notifications',
    rule: 'subscriptions/id',
  },
  {
    id: 'subscriptions-closure',
    since: '2026-07-28',
    level: 'SHOULD',
    says: 'A server that ends a subscription answers its request first.',
    page: 'basic/patterns/subscriptions#graceful-closure',
    rule: 'subscriptions/closure',
  },
  {
    id: 'subscriptions-teardown',
    since: '2026-07-28',
    level: 'MUST',
    says: 'A server that tears a subscription down sends a cancellation for it.',
    page: 'basic/patterns/cancellation',
    unseen:
      'a client cannot make a server tear one down, and the page on subscriptions asks for a result instead',
  },
  {
    id: 'subscriptions-updates',
    until: '2025-11-25',
    level: 'SHOULD',
    says: 'Updates of a resource go only to a client that has subscribed.',
    page: 'server/resources#subscriptions',
    rule: 'subscriptions/updates',
  },
];
