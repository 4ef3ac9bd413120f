import { basename, resolve } from 'node:path';

const defineFileUrl = 'const __fileUrl=require("node:url").pathToFileURL(__filename).href;';

const file = (path, text) => ({ path, text, contents: Buffer.from(text) });

/**
 * An esbuild plugin that turns each file of a split bundle into CommonJS. Node starts that much
 * sooner than ES modules, but esbuild can split only those.
 */
export const bundleAsCommonJs = {
  name: 'bundle-as-commonjs',
  setup({ esbuild, initialOptions, onEnd }) {
    const { outdir, target, minifyWhitespace } = initialOptions;
    async function convert(output) {
      if (!output.path.endsWith('.js')) return output;
      const { code } = await esbuild.transform(output.text, {
        sourcefile: basename(output.path),
        format: 'cjs',
        target,
        minifyWhitespace,
        // One `import()` would start the loader of ES modules after all.
        supported: { 'dynamic-import': false },
        banner: `"use strict";${output.text.includes('import.meta.url') ? defineFileUrl : ''}`,
        define: { 'import.meta.url': '__fileUrl' },
        logOverride: { 'empty-import-meta': 'error' },
      });
      return file(output.path, code);
    }

    onEnd(async ({ outputFiles = [] }) => {
      outputFiles.splice(0, Infinity, ...(await Promise.all(outputFiles.map(convert))));
      outputFiles.push(
        file(resolve(outdir, 'package.json'), '{ "type": "commonjs" }\n'),
        // What a run of the CLI leaves here fits one version of Node, and is not for shipping.
        file(resolve(outdir, '.npmignore'), '.code-cache\n'),
      );
    });
  },
};
