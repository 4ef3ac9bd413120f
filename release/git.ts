import { attempt, run } from './programs.js';

const git = async (root: string, ...args: string[]): Promise<string> =>
  (await run('git', args, { cwd: root })).trimEnd();

const lines = (text: string): string[] => text.split('\n').filter((line) => line !== '');

export const headCommit = (root: string): Promise<string> => git(root, 'rev-parse', 'HEAD');

/** `refs/heads/NAME`, or nothing if the HEAD is detached. */
export async function headRef(root: string): Promise<string | undefined> {
  const { stdout } = await attempt('git', ['symbolic-ref', '--quiet', 'HEAD'], { cwd: root });
  return stdout.trim() || undefined;
}

export async function versionTagsAtHead(root: string): Promise<string[]> {
  return lines(await git(root, 'tag', '--points-at', 'HEAD', '--list', 'v[0-9]*'));
}

export async function uncommittedFiles(root: string): Promise<string[]> {
  return lines(await git(root, 'status', '--porcelain')).map((line) => line.slice(3));
}
