import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import semver from 'semver';
import { attempt, type Environment } from '../programs.js';
import { packagesOf, readJson, type Manifest } from '../workspace.js';
import { mismatch, note, warning, type Finding } from './finding.js';

const isExact = (range: string): boolean => semver.valid(range) === range;

/** Development dependencies are bundled, or decide what the tests prove, so none may float. */
export function checkPins(root: string): Finding[] {
  return packagesOf(root).flatMap(({ folder, manifest }) => {
    const problems = Object.entries(manifest.devDependencies ?? {})
      .filter(([, range]) => !range.startsWith('workspace:'))
      .flatMap(([name, range]) => {
        // An alias: npm:other-name@1.2.3
        const pin = range.replace(/^npm:.+@/, '');
        if (!isExact(pin)) return [`${name} is "${range}", not an exact version`];
        const file = join(root, folder, 'node_modules', name, 'package.json');
        const installed = existsSync(file) ? readJson<Manifest>(file).version : 'none';
        return installed === pin
          ? []
          : [`${name} is pinned to ${pin}, but ${installed} is installed`];
      });
    const { packageManager = '' } = manifest;
    if (folder === '.' && !isExact(packageManager.replace(/^pnpm@|\+.*/g, ''))) {
      problems.push(`packageManager is "${packageManager}", not an exact version of pnpm`);
    }
    return problems.map((problem) => mismatch(`${posix.join(folder, 'package.json')}: ${problem}`));
  });
}

export async function checkOutsidePrograms(root: string, env?: Environment): Promise<Finding[]> {
  const pins = readFileSync(join(root, 'release/outside-programs.txt'), 'utf8');
  const findings: Finding[] = [];
  for (const [, name = '', pin] of pins.matchAll(/^([\w-]+)=(\S+)/gm)) {
    const ask = name === 'oras' ? 'version' : '--version';
    const outcome = await attempt(name, [ask], { env, timeoutMs: 20_000 }).catch(() => undefined);
    const found = outcome && (/\d+\.\d+\.\d+/.exec(outcome.stdout)?.[0] ?? 'of an unknown version');
    if (!found) findings.push(note(`${name} is not on the PATH`));
    else if (found !== pin) findings.push(warning(`${name} is ${found}, and ${pin} is pinned`));
  }
  return findings;
}
