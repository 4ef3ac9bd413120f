import { versionTagsAtHead } from '../git.js';
import { versionOf } from '../workspace.js';
import { mismatch, note, type Finding } from './finding.js';

/** Compares the version with the tags of this commit, and with the tag that is being released. */
export async function checkTag(
  root: string,
  { tag, required }: { tag?: string; required: boolean },
): Promise<Finding[]> {
  const version = versionOf(root);
  const wanted = `v${version}`;
  const atHead = await versionTagsAtHead(root);
  const isTagged = atHead.includes(wanted);
  const named = tag === undefined ? (isTagged ? [] : atHead) : [tag];
  const wrong = named.filter((name) => name !== wanted);
  if (wrong.length > 0) {
    return wrong.map((name) => mismatch(`the tag is ${name}, but the version is ${version}`));
  }
  return isTagged ? [] : [(required ? mismatch : note)(`this commit has no tag ${wanted}`)];
}
