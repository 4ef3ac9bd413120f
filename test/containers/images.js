import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildImage, copyNode, podman } from '../../scripts/containers.js';
import { root } from '../../scripts/programs.js';

/** Node alone, with a user who owns nothing that is mounted. */
export const NODE = 'localhost/mcp-assay-test-node';
/** The notes server, started by a path that is relative to the image's own folder. */
export const NOTES = 'localhost/mcp-assay-test-notes';

export default function setup(project) {
  buildImage({ name: NODE, recipe: process.version, changes: ['USER node'] }, copyNode);
  const context = join(project.getProvidedContext().scratch, 'notes-image');
  cpSync(join(root, 'examples/notes-node'), context, { recursive: true });
  writeFileSync(join(context, 'package.json'), '{ "type": "module" }');
  const steps = [`FROM ${NODE}`, 'WORKDIR /app', 'COPY . .', 'ENTRYPOINT ["node", "server.js"]'];
  writeFileSync(join(context, 'Containerfile'), steps.join('\n'));
  podman(['build', '--pull=never', '--layers=false', '--tag', NOTES, context]);
  return () => void podman(['rmi', NOTES]);
}
