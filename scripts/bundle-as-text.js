import { resolve } from 'node:path';

const SUFFIX = '?text';

/**
 * An esbuild plugin by which `import text from './file?text'` gives a script or a style sheet,
 * bundled for a browser, as a string.
 */
export const bundleAsText = {
  name: 'bundle-as-text',
  setup({ esbuild, onResolve, onLoad }) {
    // The suffix stays on the path, or tsup would take a style sheet for one of its own.
    onResolve({ filter: /\?text$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      namespace: 'text',
    }));
    onLoad({ filter: /./, namespace: 'text' }, async ({ path }) => {
      const { outputFiles } = await esbuild.build({
        entryPoints: [path.slice(0, -SUFFIX.length)],
        bundle: true,
        minify: true,
        write: false,
        format: 'iife',
        target: ['chrome110', 'firefox115', 'safari16'],
      });
      return { contents: outputFiles[0].text.trim(), loader: 'text' };
    });
  },
};
