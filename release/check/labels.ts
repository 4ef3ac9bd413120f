import type { Settings } from '../settings.js';

export function labelMismatches(_root: string, _settings: Settings): string[] {
  return [];
}
