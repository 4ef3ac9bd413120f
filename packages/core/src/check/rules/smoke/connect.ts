import type { Rule } from '../../rule.js';

// Both are decided before any other rule is examined, in examine.ts and heartbeat.ts.

export const connect: Rule = {
  id: 'smoke/connect',
  about: 'a client can connect',
  fix: 'answer initialize, or from 2026-07-28 server/discover, with the versions and capabilities',
  examine: () => undefined,
};

export const responds: Rule = {
  id: 'smoke/responds',
  about: 'a connected client gets answers',
  fix: 'answer every request with a result or an error that has the same id',
  examine: () => undefined,
};
