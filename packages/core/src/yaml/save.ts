import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a reader finds the old text or the new, never a part. */
export function saveFile(path: string, text: string | Uint8Array): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  // A rename would replace a device or a pipe instead of writing to it.
  if (existing && !existing.isFile()) return fs.writeFileSync(path, text);

  const target = existing ? fs.realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}-${Date.now()}.tmp`);
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, text, { flag: 'wx', mode: existing?.mode });
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission denied',
  EEXIST: 'a part of its path is a file',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a part of its path is a file',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
};

/** What `saveFile` threw, in the user's words. */
export function whyNotSaved(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}
