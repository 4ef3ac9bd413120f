import { lstatSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listed } from '../diagnostic/describe.js';
import { AssayError } from '../diagnostic/problem.js';
import { saveFile, whyNotSaved } from '../yaml/save.js';

export function notWritten(name: string, error: unknown): AssayError {
  const message = `cannot write ${name}: ${whyNotSaved(error)}`;
  return new AssayError('input', { code: 'file-not-written', message });
}

const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.${process.pid}`);

/** Refuses names that are taken, unless they are to be replaced. `hint` says what else to do. */
export function claim(
  folder: string,
  names: readonly string[],
  force: boolean,
  hint: string,
): void {
  const taken = names.filter((name) => {
    try {
      const found = lstatSync(resolve(folder, name), { throwIfNoEntry: false });
      if (found?.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
      return found !== undefined;
    } catch (error) {
      throw notWritten(name, error);
    }
  });
  if (force || taken.length === 0) return;
  const message = `${listed(taken)} already ${taken.length > 1 ? 'exist' : 'exists'}`;
  throw new AssayError('input', { code: 'file-exists', message, hint });
}

/** Finds out now, and not after the work, that a file cannot be written. */
export function tryWriting(folder: string, name: string): void {
  const draft = draftOf(resolve(folder, name));
  try {
    saveFile(draft, '');
    rmSync(draft);
  } catch (error) {
    throw notWritten(name, error);
  }
}

/** No file appears or changes until the text of every one is on the disk. */
export function saveAll(folder: string, files: ReadonlyMap<string, string>): void {
  const drafts = new Map<string, string>();
  let current = '';
  try {
    for (const [name, text] of files) {
      const draft = draftOf(resolve(folder, (current = name)));
      saveFile(draft, text);
      drafts.set(name, draft);
    }
    for (const [name, draft] of drafts) renameSync(draft, resolve(folder, (current = name)));
  } catch (error) {
    for (const draft of drafts.values()) rmSync(draft, { force: true });
    throw notWritten(current, error);
  }
}
