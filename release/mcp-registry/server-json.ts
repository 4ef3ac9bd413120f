import { join } from 'node:path';
import { cliPackage, readJson } from '../workspace.js';

export interface Argument {
  type: string;
  name?: string;
  value?: string;
  valueHint?: string;
  variables?: Record<string, object>;
}

export interface Entry {
  registryType: string;
  identifier: string;
  version?: string;
  transport?: { type: string };
  runtimeArguments?: Argument[];
  packageArguments?: Argument[];
}

export interface ServerJson {
  $schema?: string;
  name: string;
  title?: string;
  description?: string;
  version: string;
  repository?: { url: string; source: string };
  packages?: Entry[];
}

export const readServerJson = (root: string): ServerJson => readJson(join(root, 'server.json'));

const schema = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';

/** What the registry would reject on release day, or a client could not start. */
export function brokenRules(server: ServerJson): string[] {
  const { name, title, description = '', packages = [] } = server;
  const isShort = (text: string): boolean => text !== '' && [...text].length <= 100;
  const count = (type: string): number => packages.filter((it) => it.registryType === type).length;
  return broken([
    [server.$schema === schema, `$schema has to be ${schema}`],
    [/^[a-z\d.-]+\/[\w.-]+$/i.test(name), 'name has to be a namespace, a slash and a name'],
    [isShort(description), 'description has to have 1 to 100 characters'],
    [title === undefined || isShort(title), 'title has to have 1 to 100 characters'],
    [count('npm') > 0, 'packages lacks the npm entry'],
    [count('oci') > 0, 'packages lacks the oci entry'],
  ]).concat(
    packages.flatMap((entry, index) => entryRules(entry).map((it) => `packages[${index}] ${it}`)),
  );
}

function entryRules(entry: Entry): string[] {
  const { registryType: type, runtimeArguments = [], packageArguments = [] } = entry;
  const all = [...runtimeArguments, ...packageArguments];
  const isComplete = (it: Argument): boolean =>
    Boolean(it.type === 'named' ? it.name : it.type === 'positional' && (it.value ?? it.valueHint));
  const hasItsVariables = ({ value = '', variables = {} }: Argument): boolean =>
    [...value.matchAll(/\{(\w+)\}/g)].every(([, name = '']) => name in variables);
  const notForImages = ['version', 'registryBaseUrl', 'fileSha256'].filter((key) => key in entry);
  return broken([
    [type === 'npm' || type === 'oci', `is of the type "${type}", which no channel publishes`],
    [type !== 'npm' || entry.identifier === cliPackage, `has to name the package ${cliPackage}`],
    [type !== 'oci' || notForImages.length === 0, `must not have ${notForImages.join(' or ')}`],
    [entry.transport?.type === 'stdio', 'has to have the transport stdio'],
    [packageArguments[0]?.value === 'serve', 'has to start with the argument "serve"'],
    [all.every(isComplete), 'has an argument without a type, a name or a value'],
    [all.every(hasItsVariables), 'uses a {variable} that it does not declare'],
  ]);
}

function broken(rules: [holds: boolean, message: string][]): string[] {
  return rules.filter(([holds]) => !holds).map(([, message]) => message);
}
