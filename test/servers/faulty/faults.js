import { readdirSync } from 'node:fs';

const folder = new URL('faults/', import.meta.url);

export const groups = readdirSync(folder).map((file) => file.replace(/\.js$/, ''));

export const faultsIn = async (group) =>
  (await import(new URL(`${group}.js`, folder).href)).default;

/** A name of the form `group/name` spares the loading of other groups. */
export async function faultNamed(wanted) {
  const [, group, name] = /^(?:([^/]+)\/)?(.*)$/.exec(wanted);
  for (const each of group ? [group] : groups) {
    const fault = (await faultsIn(each))[name];
    if (fault) return fault;
  }
  throw new Error(`unknown fault ${wanted}`);
}
