// An MCP server over HTTP that guards its tools. It keeps everything in ~/.guarded.
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { approvalModes } from './src/approval.js';
import { auditedIn } from './src/audit.js';
import { loadConfig } from './src/config.js';
import { endpoint } from './src/endpoint.js';
import { answerWith } from './src/protocol.js';
import { Sessions } from './src/sessions.js';
import { exposeTools } from './src/tools.js';

const { port } = parseArgs({ options: { port: { type: 'string', default: '0' } } }).values;
const mode = process.env.GUARDED_APPROVAL ?? 'ask';
if (!Object.hasOwn(approvalModes, mode)) {
  throw new Error('GUARDED_APPROVAL must be ask, refuse or allow');
}

const folder = join(homedir(), '.guarded');
const workspace = join(folder, 'workspace');
mkdirSync(workspace, { recursive: true });

const config = loadConfig(folder);
const { catalogue, call } = exposeTools({ ...config, workspace, approve: approvalModes[mode] });
const answer = answerWith({ catalogue, call: auditedIn(join(folder, 'audit.jsonl'), call) });

const server = createServer(endpoint({ ...config, sessions: new Sessions(config), answer }));
server.listen(Number(port), '127.0.0.1', () => {
  console.error(`listening at http://127.0.0.1:${server.address().port}/mcp`);
});
