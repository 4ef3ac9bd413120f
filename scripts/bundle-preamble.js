import { basename } from 'node:path';

const shebang = '#!/usr/bin/env node\n';
const defineRequire =
  'import{createRequire as __createRequire}from"node:module";' +
  'const require=__createRequire(import.meta.url);';

/**
 * A tsup plugin for the first line of each output file. The entry gets its shebang. Bundled
 * CommonJS libraries `require` Node's own modules, and an ES module has no `require` until it is
 * given one.
 */
export const bundlePreamble = {
  name: 'bundle-preamble',
  renderChunk(code, chunk) {
    const isEntry = basename(chunk.path) === 'main.js';
    if (isEntry) chunk.mode = 0o755;
    const needsRequire = /\btypeof require\b/.test(code);
    return { code: (isEntry ? shebang : '') + (needsRequire ? defineRequire : '') + code };
  },
};
