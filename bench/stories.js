import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const echoCase = (id, expected, anchor) => `case: echo ${id}
in: ${anchor}{ "jsonrpc": "2.0", "id": ${id}, "method": "tools/call", "params": { "name": "echo", "arguments": { "message": "hello ${id}" } } }
out: { "jsonrpc": "2.0", "id": ${id}, "result": { "content": [{ "type": "text", "text": "${expected} ${id}" }] } }
`;

/** Keeps a file under the limit on its size. */
const CASES_IN_A_FILE = 50_000;

/**
 * Echo cases in a new folder. With `failing`, the last expects the wrong text. With
 * `anchors`, each has a YAML anchor, which sends it to the full parser instead of the quick reader.
 */
export function writeStories(folder, count, { failing = false, anchors = false } = {}) {
  const cases = Array.from({ length: count }, (_, index) =>
    echoCase(
      index + 1,
      failing && index === count - 1 ? 'goodbye' : 'hello',
      anchors ? '&sent ' : '',
    ),
  );
  mkdirSync(folder);
  for (let at = 0; at < count; at += CASES_IN_A_FILE) {
    const text = cases.slice(at, at + CASES_IN_A_FILE).join('---\n');
    writeFileSync(join(folder, `echo_${at}_test.yaml`), text);
  }
  return folder;
}
