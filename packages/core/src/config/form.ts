import { parsePath } from '../json/parse-path.js';
import { isMap, type Tree } from '../json/tagged.js';
import { REVISIONS } from '../protocol/revisions.js';
import { TRANSPORTS } from '../transport/transport.js';
import {
  anyJson,
  duration,
  either,
  flag,
  listOf,
  mapOf,
  nothing,
  oneOrMore,
  record,
  text,
  word,
  type Form,
} from '../yaml/form.js';
import { VARIABLE_NAME } from '../yaml/template.js';

/** A text that has to pass a test. */
function textThat(holds: (value: string) => boolean, wanted: string, hint?: string): Form<string> {
  const fits = (tree: Tree): boolean => typeof tree === 'string' && holds(tree);
  return { wanted, hint, schema: { type: 'string' }, fits, read: String };
}

const MODE = /^[0-7]{3,4}$/;
const mode: Form<string> = {
  ...textThat((value) => MODE.test(value), 'an octal mode in quotes', 'write it as in "0600"'),
  schema: { type: 'string', pattern: MODE.source },
};

const deadline: Form<number> = {
  ...duration,
  wanted: 'a duration above 0',
  fits: (tree) => duration.fits(tree) && /[1-9]/.test(String(tree)),
};

const SIZE = /^([1-9]\d*) ?(?:([KMG])iB)?$/;
const size: Form<number> = {
  wanted: 'a size',
  hint: 'write it as 4096, 512KiB or 64MiB',
  schema: { type: ['integer', 'string'], minimum: 1, pattern: SIZE.source },
  fits: (tree) => typeof tree !== 'object' && SIZE.test(String(tree)),
  read(tree) {
    const [, amount, unit = ' '] = SIZE.exec(String(tree)) ?? [];
    return Number(amount) * 1024 ** ' KMG'.indexOf(unit);
  },
};

const path = textThat((value) => value !== '', 'a path');

const stories = {
  form: oneOrMore(path),
  about: 'Folders, files and globs of stories, from this file',
};

const secrets = {
  form: listOf(
    textThat(
      (name) => VARIABLE_NAME.test(name.replace(/^env\./, '')),
      'the name of a variable',
      'write it bare, as in token or env.DB_PASSWORD',
    ),
  ),
  about: 'Variables, saved values and env.NAME whose values are never printed or written',
};

const fileVariable = record({
  file: { form: path, about: 'The file that holds the value', required: true },
  json: {
    form: textThat((value) => parsePath(value) !== undefined, 'a path such as auth.tokens[0]'),
    about: "Where the value is in the file's JSON; without it, the value is the file's text",
  },
});

export const variablesForm = mapOf(
  either(
    { ...fileVariable, fits: (tree: Tree) => isMap(tree) && ('file' in tree || 'json' in tree) },
    {
      ...anyJson,
      schema: { not: { type: 'object', anyOf: [{ required: ['file'] }, { required: ['json'] }] } },
    },
  ),
);

const copied = record({
  from: { form: path, about: 'The file or folder to copy', required: true },
  mode: { form: mode, about: "The copy's mode; by default that of the original" },
});

const written = record({
  text: { form: text, about: "The file's text" },
  json: { form: anyJson, about: 'A value to write as JSON' },
  mode: { form: mode, about: "The file's mode" },
});

export const sandboxForm = either(
  flag,
  record({
    home: { form: flag, about: 'Makes the sandbox the home folder: HOME, USERPROFILE and XDG_*' },
    copy: {
      form: mapOf(either(path, copied)),
      about: 'For a path in the sandbox, the file or folder to copy there',
    },
    link: {
      form: mapOf(path),
      about: 'For a path in the sandbox, the file or folder that it links to',
    },
    write: {
      form: mapOf(either(text, nothing, written)),
      about: 'For a path in the sandbox, its content. A path that ends in / is a folder',
    },
  }),
);

export const serverForm = record({
  description: { form: text, about: 'A note for readers' },
  command: {
    form: {
      ...listOf(text, { empty: false }),
      hint: 'no shell is used: write it as in [node, server.js]',
    },
    about: 'The program and its arguments',
  },
  image: {
    form: text,
    about: 'Runs the server in a container of this image; the command then follows its name',
  },
  mounts: {
    form: listOf(path),
    about: 'More files and folders for the container, beside cwd and the sandbox',
  },
  workdir: { form: path, about: 'A folder of the image to start in, in place of cwd' },
  url: { form: text, about: 'Where the server answers over HTTP' },
  headers: { form: mapOf(text), about: 'HTTP headers for every request' },
  env: { form: mapOf(text), about: "Laid over the runner's own environment" },
  cwd: { form: path, about: 'Where the command starts; by default the folder of this file' },
  ca: { form: path, about: 'A file of PEM certificates to trust' },
  insecure: { form: flag, about: 'Accepts any TLS certificate' },
  transport: {
    form: word('transport', TRANSPORTS),
    about: 'By default http with a URL, else stdio',
  },
  protocol: {
    form: word('revision', ['auto', 'all', ...REVISIONS]),
    about: 'The revision of MCP to speak',
  },
  timeout: { form: deadline, about: 'How long to wait for each step' },
  startTimeout: { form: deadline, about: "How long to wait for the server's first answer" },
  stopTimeout: { form: duration, about: 'How long each stage of ending the server waits' },
  maxMessage: { form: size, about: 'The largest message that the server may send' },
  vars: {
    form: variablesForm,
    about: 'Values for ${name}, here and in stories: plain, or read from a file',
  },
  sandbox: { form: sandboxForm, about: 'A temporary folder, ${sandbox}, and what it starts with' },
  stories,
  secrets,
});

/** `assay.yaml` */
export const configForm = record({
  stories: { ...stories, about: `${stories.about}, for each server that names none of its own` },
  secrets,
  rules: {
    form: mapOf(word('level', ['error', 'warning', 'off'] as const)),
    about: 'The severity of a rule, such as http/origin, or of a group, such as http',
  },
  servers: { form: mapOf(serverForm), about: 'The servers to test, by name' },
});
