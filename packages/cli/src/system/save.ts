import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a reader finds the old text or the new, never a part. */
export function saveFile(path: string, text: string): void {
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
