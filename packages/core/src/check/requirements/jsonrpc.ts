import type { Requirement } from '../requirement.js';

export const jsonrpcRequirements: readonly Requirement[] = [];
