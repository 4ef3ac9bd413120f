import type { CaseInfo } from '@mcp-assay/core';
import { relative } from 'node:path';
import type { Line } from '../flags/parse.js';
import { findProgram } from '../system/programs.js';
import { hideSecrets } from './secrets.js';
import { quote } from './shell.js';

/** Makes, for any case, the line that runs it again when pasted into a shell in the same folder. */
export function rerunLines(
  flags: Line['repeated'],
  command: readonly string[],
): (info: CaseInfo) => string {
  let start: string | undefined;
  let target: string[] | undefined;
  return ({ file, line }) => {
    start ??= ownCommand()
      .map((word) => quote([word]))
      .join(' ');
    target ??= hideSecrets(targetWords(flags, command), process.env).map((word) => quote(word));
    const path = `${file.startsWith('-') ? './' : ''}${file}:${line}`;
    return [start, 'run', quote([path]), ...target].join(' ');
  };
}

function targetWords(flags: Line['repeated'], command: readonly string[]): string[] {
  const words = flags.flatMap(({ name, text }) => {
    if (text === undefined) return [`--${name}`];
    return text.startsWith('-') ? [`--${name}=${text}`] : [`--${name}`, text];
  });
  return command.length > 0 ? [...words, '--', ...command] : words;
}

/** How the user's shell reaches this program. */
function ownCommand(): string[] {
  const installed = findProgram('mcp-assay');
  // npm puts a project's own programs on the PATH of its scripts, but not on the user's.
  if (installed) return installed.includes('node_modules') ? ['npx', 'mcp-assay'] : ['mcp-assay'];
  const entry = process.argv[1] ?? '';
  const near = relative('.', entry);
  return ['node', near.length < entry.length ? near : entry];
}
