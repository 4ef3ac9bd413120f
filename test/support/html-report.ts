import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedServer } from '../servers/target.js';
import { assay, project } from './cli.js';

export const scripted = ['--', process.execPath, scriptedServer];

/** Text that would do harm, or hide something, if a page took it for anything but text. */
export const HOSTILE =
  '</script><!--<script>document.title="hit"</script><img src=x onerror=document.title="hit">' +
  '<a href="javascript:void 0">\'$&</a>\u2028\u202e';
export const HOSTILE_SHOWN = HOSTILE.replace('\u2028\u202e', '\\u2028\\u202e');

/** A case in which the scripted server follows `script`, and should say "yes". */
export const says = (name: string, script: object[], more: object = {}) => ({
  case: name,
  call: 'echo',
  with: { do: script },
  expect: { text: 'yes' },
  ...more,
});

export const storyOf = (cases: object[]) =>
  cases
    .map((each) => Object.entries(each).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`))
    .map((lines) => lines.join(''))
    .join('---\n');

/** Runs a command with `--reporter html=FILE` in a project with these files. */
export async function htmlReport([command = '', ...words]: string[], files = {}) {
  const cwd = project(files);
  const outcome = await assay([command, '--reporter', 'html=report.html', ...words], { cwd });
  const path = join(cwd, 'report.html');
  return { ...outcome, path, html: readFileSync(path, 'utf8') };
}

export const runReport = (cases: object[], ...flags: string[]) =>
  htmlReport(['run', 'a_test.yaml', ...flags, ...scripted], { 'a_test.yaml': storyOf(cases) });
