import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const defaults = { deny: [], idleSeconds: 1800, maxSessions: 100 };

/** Reads config.json in `folder`, and gives it a token if it has none. */
export function loadConfig(folder) {
  const path = join(folder, 'config.json');
  const saved = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};

  if (typeof saved.token !== 'string' || saved.token === '') {
    saved.token = randomBytes(32).toString('base64url');
    mkdirSync(folder, { recursive: true });
    // A mode applies only to a new file, and the old one may be open to everybody.
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
    renameSync(draft, path);
  }

  const config = { ...defaults, ...saved };
  if (!Array.isArray(config.deny)) throw new Error(`${path}: deny must be a list of tool names`);
  for (const key of ['idleSeconds', 'maxSessions']) {
    if (!(config[key] > 0)) throw new Error(`${path}: ${key} must be a positive number`);
  }
  return config;
}
