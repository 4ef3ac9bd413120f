import type { Requirement } from '../requirement.js';

export const authRequirements: readonly Requirement[] = [];
