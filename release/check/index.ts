import { settingNames, unset, type Settings } from '../settings.js';
import { checkFiles } from './files.js';
import { note, type Finding } from './finding.js';
import { checkOutsidePrograms, checkPins } from './pins.js';
import { checkTag } from './tag.js';

/** `npm run release:check`. What only publishing needs, a tag and the names, is a note here. */
export async function check(root: string, settings: Settings, tag?: string): Promise<Finding[]> {
  const missing = unset(settings, settingNames);
  return [
    ...checkFiles(root, settings),
    ...checkPins(root),
    ...(await checkTag(root, { tag, required: false })),
    ...(await checkOutsidePrograms(root)),
    ...(missing.length > 0 ? [note(`unset in release/settings.ts: ${missing.join(', ')}`)] : []),
  ];
}
