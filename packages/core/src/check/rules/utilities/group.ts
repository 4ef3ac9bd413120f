import type { Rule } from '../../rule.js';
import { hints } from './caching.js';
import * as cancellation from './cancellation.js';
import * as capabilities from './capabilities.js';
import * as completion from './completion.js';
import * as elicitation from './elicitation.js';
import * as logging from './logging.js';
import { declaredInput, missingInput } from './mrtr.js';
import * as pagination from './pagination.js';
import * as progress from './progress.js';
import * as sampling from './sampling.js';
import * as subscriptions from './subscriptions.js';
import { lifecycle } from './task-life.js';
import * as tasks from './tasks.js';

/** Rules that judge whatever was heard come after those that make the server speak. */
export const utilitiesRules: readonly Rule[] = [
  capabilities.served,
  capabilities.declared,
  completion.suggestions,
  completion.unknownReference,
  completion.invalidInput,
  completion.unsupported,
  pagination.stableCursor,
  pagination.invalidCursor,
  pagination.pageScope,
  hints,
  subscriptions.acknowledged,
  subscriptions.filter,
  subscriptions.closure,
  capabilities.announced,
  subscriptions.named,
  subscriptions.updates,
  logging.declared,
  logging.requested,
  logging.level,
  logging.invalidLevel,
  logging.credentials,
  declaredInput,
  elicitation.declined,
  missingInput,
  elicitation.mode,
  elicitation.secrets,
  elicitation.urls,
  sampling.features,
  sampling.toolResults,
  tasks.unknownTask,
  tasks.toolSupport,
  tasks.undeclared,
  lifecycle,
  progress.token,
  progress.increases,
  progress.stops,
  cancellation.ignored,
  cancellation.inFlight,
  cancellation.fromServer,
];
