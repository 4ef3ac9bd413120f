import { defineConfig } from 'tsup';
import { bundledLicences } from '../../scripts/bundled-licences.js';
import { bundlePreamble } from '../../scripts/bundle-preamble.js';

export default defineConfig({
  entry: ['src/main.ts'],
  format: 'esm',
  target: 'node20',
  // Its `paths` lead to core's source, so the CLI builds without core being built.
  tsconfig: '../../tsconfig.json',
  noExternal: [/./],
  // What the source loads with `await import()` stays in a file of its own, unread until needed.
  splitting: true,
  // Less to parse at start-up. Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  removeNodeProtocol: false,
  clean: true,
  esbuildOptions(options) {
    // ES modules can be tree-shaken and CommonJS cannot.
    options.mainFields = ['module', 'main'];
  },
  plugins: [bundlePreamble],
  esbuildPlugins: [bundledLicences],
});
