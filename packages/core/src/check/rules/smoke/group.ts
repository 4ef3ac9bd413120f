import type { Rule } from '../../rule.js';
import { connect, responds } from './connect.js';
import { list } from './lists.js';
import { callTools, getPrompts, readResources } from './uses.js';

export const smokeRules: readonly Rule[] = [
  connect,
  responds,
  list('tools'),
  list('resources'),
  list('templates'),
  list('prompts'),
  readResources,
  getPrompts,
  callTools,
];
