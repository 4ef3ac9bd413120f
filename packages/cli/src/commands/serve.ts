import { refuse, type Flags } from '../flags/flag.js';
import { on } from '../flags/values.js';
import type { Command } from './command.js';

const serveFlags = {
  unconfined: {
    about: 'let the caller run any command, reach any URL, and read any file and the environment',
    read: on,
  },
} satisfies Flags;

export const serveCommand: Command<typeof serveFlags> = {
  usage: ['[flags]'],
  about: [
    'Serves MCP on stdio, with tools to check a server, run stories, list what a server offers ' +
      'and call one of its tools, and with the story reference as resources.',
    'A caller reaches only the servers in the `assay.yaml` of the working folder, and only files ' +
      "under that folder or in a server's sandbox. No `exec` step is run.",
  ],
  flagGroups: { Confinement: serveFlags },
  examples: [
    { about: 'Let a coding agent test the servers in assay.yaml', line: 'serve' },
    { about: 'Let it start any server, as a shell would', line: 'serve --unconfined' },
  ],

  async act({ flags, operands, command }) {
    const stray = operands[0] ?? command?.[0];
    if (stray !== undefined)
      refuse(`serve takes no argument ${stray}`, 'name the servers to test in assay.yaml');
    const { serve } = await import('../serve/serve.js');
    return serve({ confined: !flags.unconfined });
  },
};
