import type { Requirement } from '../requirement.js';

export const httpRequirements: readonly Requirement[] = [];
