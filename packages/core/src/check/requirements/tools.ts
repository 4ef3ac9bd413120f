import type { Requirement } from '../requirement.js';

export const toolsRequirements: readonly Requirement[] = [];
