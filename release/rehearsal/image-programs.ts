import * as fs from 'node:fs';
import { join } from 'node:path';
import { run } from '../programs.js';
import { checkout } from '../workspace.js';
import type { Service } from './stage.js';

/**
 * One program out of a Debian package. Installing these would start a registry on every interface,
 * and register an emulator with the kernel.
 */
async function unpacked(debianPackage: string, program: string): Promise<string> {
  const cache = join(checkout, 'node_modules/.cache/programs');
  const path = join(cache, program);
  if (fs.existsSync(path)) return path;
  fs.mkdirSync(cache, { recursive: true });
  const cwd = fs.mkdtempSync(join(cache, 'download-'));
  try {
    await run('apt-get', ['-qq', 'download', debianPackage], { cwd });
    // `--occurrence` stops at the file, long before the end of a large archive.
    const extract = 'dpkg-deb --fsys-tarfile "$1" | tar -x --occurrence "./usr/bin/$2"';
    await run('sh', ['-c', extract, 'sh', ...fs.readdirSync(cwd), program], { cwd });
    fs.renameSync(join(cwd, 'usr/bin', program), path);
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
  return path;
}

export function arm64Emulator(): Promise<string> {
  return unpacked('qemu-user-static', 'qemu-aarch64-static');
}

/** A container registry on a loopback `address`, which keeps everything in `folder`. */
export async function containerRegistry(address: string, folder: string): Promise<Service> {
  const config = join(folder, 'config.yml');
  const settings = {
    version: '0.1',
    log: { level: 'error', accesslog: { disabled: true } },
    // Where there is no referrers API, oras replaces an index of attachments and deletes the old.
    storage: { filesystem: { rootdirectory: join(folder, 'store') }, delete: { enabled: true } },
    http: { addr: address },
  };
  fs.writeFileSync(config, JSON.stringify(settings));
  const program = await unpacked('docker-registry', 'docker-registry');
  return { program, args: ['serve', config], url: `http://${address}/v2/` };
}
