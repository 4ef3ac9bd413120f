/** A value that its author marked, as `!!re "^a"` does. */
export class Tagged {
  /** Without the exclamation marks. */
  readonly tag: string;
  readonly value: Tree;

  constructor(tag: string, value: Tree) {
    this.tag = tag;
    this.value = value;
  }
}

/** What a user's file holds: JSON in which any part may be tagged. */
export type Tree = null | boolean | number | bigint | string | Tagged | Tree[] | TreeMap;

export interface TreeMap {
  [key: string]: Tree;
}

export function isMap(tree: Tree | undefined): tree is TreeMap {
  return (
    typeof tree === 'object' && tree !== null && !Array.isArray(tree) && !(tree instanceof Tagged)
  );
}
