import type { Requirement } from '../requirement.js';

export const utilitiesRequirements: readonly Requirement[] = [];
