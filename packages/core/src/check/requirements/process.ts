import type { Requirement } from '../requirement.js';

export const processRequirements: readonly Requirement[] = [];
