import type { Requirement } from '../requirement.js';
import { capabilitiesRequirements } from './utilities/capabilities.js';
import { completionRequirements } from './utilities/completion.js';
import { inputRequirements } from './utilities/input.js';
import { loggingRequirements } from './utilities/logging.js';
import { pagesRequirements } from './utilities/pages.js';
import { progressRequirements } from './utilities/progress.js';
import { subscriptionsRequirements } from './utilities/subscriptions.js';
import { tasksRequirements } from './utilities/tasks.js';

export const utilitiesRequirements: readonly Requirement[] = [
  ...capabilitiesRequirements,
  ...completionRequirements,
  ...loggingRequirements,
  ...pagesRequirements,
  ...progressRequirements,
  ...subscriptionsRequirements,
  ...tasksRequirements,
  ...inputRequirements,
];
