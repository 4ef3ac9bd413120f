import type { Requirement } from '../requirement.js';

export const resourcesRequirements: readonly Requirement[] = [];
