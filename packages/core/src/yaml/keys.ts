import { isScalar, type ParsedNode } from 'yaml';

/** Only the unquoted `<<` merges. */
export function isMergeKey(key: ParsedNode): boolean {
  return isScalar(key) && key.type === 'PLAIN' && key.tag === undefined && key.source === '<<';
}
