import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The system's own browser, so that Playwright downloads none. */
export function findChromium(): string {
  const onPath = (name: string) =>
    (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  const found =
    process.env.CHROMIUM ?? ['google-chrome', 'chromium'].flatMap(onPath).find(existsSync);
  if (!found) throw new Error('install Chromium, or set CHROMIUM to the path of a browser');
  return found;
}
