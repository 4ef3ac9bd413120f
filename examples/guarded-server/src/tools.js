import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';

// A plain name cannot lead out of the folder.
const FILE_NAME = /^\w[\w.-]*$/;
const inputSchema = {
  type: 'object',
  properties: { file: { type: 'string', pattern: FILE_NAME.source } },
  required: ['file'],
};

const tools = [
  {
    name: 'read',
    description: 'Read a file in the workspace',
    inputSchema,
    annotations: { readOnlyHint: true },
    run: (path) => readFile(path, 'utf8'),
  },
  {
    name: 'touch',
    description: 'Create an empty file in the workspace, once that is approved',
    inputSchema,
    annotations: { readOnlyHint: false, destructiveHint: false },
    run: (path) => appendFile(path, '').then(() => 'touched'),
  },
];

const say = (text, isError = false) => ({ content: [{ type: 'text', text }], isError });

export function exposeTools({ deny, workspace, approve }) {
  const exposed = tools.filter(({ name }) => !deny.includes(name));

  async function call({ name, arguments: { file } = {} }, { signal }) {
    // A denied tool and an unknown one get the same answer, which hides the deny list.
    const tool = exposed.find((each) => each.name === name);
    if (!tool) return say(`${name} is not exposed`, true);
    if (typeof file !== 'string' || !FILE_NAME.test(file)) {
      return say('file must be a plain file name', true);
    }
    if (!tool.annotations.readOnlyHint && !(await approve(`${name} ${file}`, signal))) {
      return say(`${name} was not approved`, true);
    }
    try {
      return say(await tool.run(join(workspace, file)));
    } catch (error) {
      return say(`cannot ${name} ${file}: ${error.code}`, true);
    }
  }

  return { catalogue: exposed.map(({ run, ...tool }) => tool), call };
}
