import type { Requirement } from '../requirement.js';

const SHUTDOWN = {
  '2024-11-05': 'basic/lifecycle#shutdown',
  '2026-07-28': 'basic/transports/stdio#shutdown',
};

export const processRequirements: readonly Requirement[] = [
  {
    id: 'exit-at-end-of-stdin',
    since: '2026-07-28',
    level: 'SHOULD',
    says: 'a stdio server ends soon after its input has ended',
    page: SHUTDOWN,
    rule: 'process/stdin-exit',
  },
  {
    id: 'exit-when-client-closes-stdin',
    until: '2025-11-25',
    level: 'PRACTICE',
    says: 'a stdio server ends when its input does, or it outlives every client that crashes',
    page: 'https://github.com/mongodb-js/mongodb-mcp-server/issues/1515',
    rule: 'process/stdin-exit',
  },
  {
    id: 'exit-on-sigterm',
    level: 'PRACTICE',
    says: 'a server ends on SIGTERM, after which a client can only kill it',
    page: SHUTDOWN,
    rule: 'process/sigterm-exit',
  },
  {
    id: 'leave-no-process',
    level: 'PRACTICE',
    severity: 'error',
    says: 'a server takes its own processes with it, since a client ends only the one that it started',
    page: SHUTDOWN,
    rule: 'process/orphans',
  },
  {
    id: 'read-only-hint-is-true',
    since: '2025-03-26',
    level: 'PRACTICE',
    says: 'a tool with `readOnlyHint: true` leaves its surroundings as they were',
    page: { '2025-03-26': 'server/tools#tool', '2025-06-18': 'schema#toolannotations' },
    rule: 'process/read-only-hint',
  },
];
