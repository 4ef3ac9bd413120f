// Answers only the methods that its argument lists, and stays silent on all else.
import { createInterface } from 'node:readline';

const answered = process.argv[2].split(',');
const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, resources: {}, prompts: {}, logging: {}, completions: {} },
    serverInfo: { name: 'silent', version: '1.0.0' },
  },
  ping: {},
  'tools/list': { tools: [] },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  try {
    const { id, method } = JSON.parse(line);
    if (id !== undefined && answered.includes(method))
      console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
  } catch {
    // What it cannot read gets silence too.
  }
});
