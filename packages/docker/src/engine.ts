import { attempt, type Environment } from '../../../release/programs.js';
import { Refusal } from '../../../release/refusal.js';

export interface Engine {
  program: 'docker' | 'podman';
  env: Environment;
}

/** The one that ASSAY_CONTAINER_ENGINE names, or else Docker if it has buildx, or else Podman. */
export async function findEngine(env: Environment): Promise<Engine> {
  const named = env.ASSAY_CONTAINER_ENGINE;
  if (named === 'docker' || named === 'podman') return { program: named, env };
  if (named) throw new Refusal(`ASSAY_CONTAINER_ENGINE is "${named}"`, 'use docker or podman');

  const works = async (program: string, args: string[]): Promise<boolean> =>
    (await attempt(program, args, { env }).catch(() => undefined))?.status === 0;
  if (await works('docker', ['buildx', 'version'])) return { program: 'docker', env };
  if (await works('podman', ['--version'])) return { program: 'podman', env };
  throw new Refusal(
    'found nothing to build an image with',
    'install Docker with buildx, or Podman',
  );
}
