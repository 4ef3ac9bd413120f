import type { Requirement } from '../../requirement.js';

export const pagesRequirements: readonly Requirement[] = [
  {
    id: 'pagination-stable',
    level: 'SHOULD',
    says: 'A cursor keeps its meaning.',
    page: 'server/utilities/pagination#implementation-guidelines',
    rule: 'pagination/stable-cursor',
  },
  {
    id: 'pagination-invalid',
    level: 'SHOULD',
    says: 'An invalid cursor gives error -32602. The rule lets a list of one page ignore cursors.',
    page: 'server/utilities/pagination#error-handling',
    rule: 'pagination/invalid-cursor',
  },
  {
    id: 'caching-hints',
    since: '2026-07-28',
    level: 'MUST',
    says: 'Complete results of discovery, lists and reads have a cacheScope and a ttlMs of 0 or more.',
    page: 'server/utilities/caching#cacheable-results',
    rule: 'caching/hints',
  },
  {
    id: 'caching-page-scope',
    since: '2026-07-28',
    level: 'MUST',
    says: 'Every page of a list has the same cacheScope.',
    page: 'server/utilities/caching#interaction-with-pagination',
    rule: 'caching/page-scope',
  },
  {
    id: 'caching-access',
    since: '2026-07-28',
    level: 'MUST',
    says: 'A public result holds nothing about one user, and cacheScope does not stand in for access control.',
    page: 'server/utilities/caching#security-considerations',
    unseen: 'only the author knows what is sensitive and who may see it',
  },
];
