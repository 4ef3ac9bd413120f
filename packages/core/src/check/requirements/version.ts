import type { Requirement } from '../requirement.js';

export const versionRequirements: readonly Requirement[] = [];
