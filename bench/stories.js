import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const echoCase = (id, expected) => `case: echo ${id}
in: { "jsonrpc": "2.0", "id": ${id}, "method": "tools/call", "params": { "name": "echo", "arguments": { "message": "hello ${id}" } } }
out: { "jsonrpc": "2.0", "id": ${id}, "result": { "content": [{ "type": "text", "text": "${expected} ${id}" }] } }
`;

/** One file of echo cases in a new folder. With `failing`, the last expects the wrong text. */
export function writeStories(folder, count, { failing = false } = {}) {
  const cases = Array.from({ length: count }, (_, index) =>
    echoCase(index + 1, failing && index === count - 1 ? 'goodbye' : 'hello'),
  );
  mkdirSync(folder);
  writeFileSync(join(folder, 'echo_test.yaml'), cases.join('---\n'));
  return folder;
}
