import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Service } from './stage.js';

/** An npm registry at the loopback `url` that anyone can publish to, and that knows no other. */
export function verdaccio(url: string, folder: string): Service {
  const config = join(folder, 'config.json');
  const settings = {
    storage: join(folder, 'storage'),
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    auth: { htpasswd: { file: join(folder, 'htpasswd') } },
    web: { enable: false },
    max_body_size: '50mb',
    log: { type: 'stdout', level: 'error' },
  };
  writeFileSync(config, JSON.stringify(settings));
  const home = dirname(createRequire(import.meta.url).resolve('verdaccio/package.json'));
  return {
    program: process.execPath,
    args: [join(home, 'bin/verdaccio'), '--config', config, '--listen', new URL(url).host],
    url: `${url}-/ping`,
  };
}
