import type { Requirement } from '../requirement.js';

export const schemasRequirements: readonly Requirement[] = [];
