import type { Revision } from '../../protocol/revisions.js';
import { revisionsOf, type Requirement } from '../requirement.js';
import { authRequirements } from './auth.js';
import { httpRequirements } from './http.js';
import { jsonrpcRequirements } from './jsonrpc.js';
import { processRequirements } from './process.js';
import { promptsRequirements } from './prompts.js';
import { resourcesRequirements } from './resources.js';
import { schemasRequirements } from './schemas.js';
import { smokeRequirements } from './smoke.js';
import { toolsRequirements } from './tools.js';
import { utilitiesRequirements } from './utilities.js';
import { versionRequirements } from './version.js';

export const REQUIREMENTS: readonly Requirement[] = [
  ...smokeRequirements,
  ...jsonrpcRequirements,
  ...versionRequirements,
  ...toolsRequirements,
  ...schemasRequirements,
  ...resourcesRequirements,
  ...promptsRequirements,
  ...utilitiesRequirements,
  ...httpRequirements,
  ...authRequirements,
  ...processRequirements,
];

/** What a rule checks in one revision. With nothing, the rule does not apply there. */
export function requirementsFor(ruleId: string, revision: Revision): Requirement[] {
  return REQUIREMENTS.filter(
    (each) => 'rule' in each && each.rule === ruleId && revisionsOf(each).includes(revision),
  );
}
