export { checkServer, listRules } from './rules.js';
export { fuzzServer } from './fuzzing.js';
export { diffContract } from './contract.js';
export { openServer } from './open-server.js';
export { listCases, runCases } from './stories.js';
export { Transcript } from '../config/transcript.js';
