import { resolve } from 'node:path';
import { defineConfig } from 'tsup';

export default defineConfig({
  entry: { index: 'src/index.ts', lister: 'src/declare/lister.ts' },
  // Two real builds, so that the SDK's classes are those that the user's own tests import.
  format: ['esm', 'cjs'],
  target: 'node20',
  // Its `paths` lead to core's source. Core is bundled because CommonJS cannot require it on
  // Node 20; its libraries are not, and are dependencies here as well.
  tsconfig: '../../tsconfig.json',
  // Without this base the declarations would import core, which users do not have.
  dts: { entry: { index: 'src/index.ts' }, compilerOptions: { baseUrl: resolve('../..') } },
  // Left as it is, an `import()` in the CommonJS build would load the SDK's other build.
  esbuildOptions(options, { format }) {
    if (format === 'cjs') options.supported = { ...options.supported, 'dynamic-import': false };
  },
  shims: true,
  removeNodeProtocol: false,
  clean: true,
});
