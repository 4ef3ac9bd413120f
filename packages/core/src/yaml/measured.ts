import type { Tree } from '../json/tagged.js';

/** A value with what it would come to if every alias in it were written out. */
export interface Measured {
  value: Tree;
  /** In values; a string counts as one more for each 16 characters. */
  size: number;
  height: number;
  tags: Set<string> | undefined;
}

export function leaf(value: Tree): Measured {
  const size = typeof value === 'string' ? 1 + (value.length >> 4) : 1;
  return { value, size, height: 0, tags: undefined };
}

/** Counts in a part that lies `levels` below the whole. */
export function include(whole: Measured, part: Measured, levels = 1): void {
  whole.size += part.size;
  whole.height = Math.max(whole.height, part.height + levels);
  for (const tag of part.tags ?? []) (whole.tags ??= new Set()).add(tag);
}
