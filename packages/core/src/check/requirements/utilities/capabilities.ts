import type { Requirement } from '../../requirement.js';

export const capabilitiesRequirements: readonly Requirement[] = [
  {
    id: 'capabilities-served',
    level: 'MUST',
    says: 'A declared capability is a promise that its methods are there.',
    page: {
      '2024-11-05': 'basic/lifecycle#capability-negotiation',
      '2026-07-28': 'server/discover',
    },
    rule: 'capabilities/served',
  },
  {
    id: 'capabilities-notifications-early',
    until: '2025-03-26',
    level: 'SHOULD',
    says: 'Changes are notified only under a capability that was declared.',
    page: 'basic/lifecycle#operation',
    rule: 'capabilities/notifications',
  },
  {
    id: 'capabilities-notifications',
    since: '2025-06-18',
    until: '2025-11-25',
    level: 'MUST',
    says: 'Changes are notified only under a capability that was declared.',
    page: 'basic/lifecycle#operation',
    rule: 'capabilities/notifications',
  },
  {
    id: 'capabilities-notifications-modern',
    since: '2026-07-28',
    level: 'SHOULD',
    says: 'listChanged and subscribe say whether a server notifies changes.',
    page: 'server/resources#capabilities',
    rule: 'capabilities/notifications',
  },
];
