import type { Requirement } from '../requirement.js';

export const promptsRequirements: readonly Requirement[] = [];
