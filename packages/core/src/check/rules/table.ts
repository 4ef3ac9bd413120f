import type { Rule } from '../rule.js';
import { authRules } from './auth/group.js';
import { companyRules, httpRules } from './http/group.js';
import { jsonrpcRules } from './jsonrpc/group.js';
import { unknownMethod } from './jsonrpc/methods.js';
import { processRules } from './process/group.js';
import { promptsRules } from './prompts/group.js';
import { resourcesRules } from './resources/group.js';
import { schemasRules } from './schemas/group.js';
import { smokeRules } from './smoke/group.js';
import { toolsRules } from './tools/group.js';
import { utilitiesRules } from './utilities/group.js';
import { versionRules } from './version/group.js';

/** In the order in which they are examined. The last ones end the server. */
export const RULES: readonly Rule[] = [
  ...smokeRules,
  ...companyRules,
  ...schemasRules,
  ...toolsRules,
  ...resourcesRules,
  ...promptsRules,
  // Before the rules that ask for methods which a server need not have.
  unknownMethod,
  ...utilitiesRules,
  ...jsonrpcRules,
  ...versionRules,
  ...httpRules,
  ...authRules,
  ...processRules,
];
