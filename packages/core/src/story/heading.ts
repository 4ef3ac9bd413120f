import { suggest } from '../diagnostic/nearest.js';
import { isMap, type Tree, type TreeMap } from '../json/tagged.js';
import type { Path } from '../json/value.js';
import { REVISIONS } from '../protocol/revisions.js';
import { TRANSPORTS } from '../transport/transport.js';
import type { Heading, Only } from './case.js';
import type { Reading } from './reading.js';

export const HEADING_KEYS = ['case', 'description', 'tags', 'skip', 'only'];

const PROTOCOLS = [...REVISIONS, 'legacy', 'modern'];

/** Such keys hold anchors and notes. */
export const isIgnoredKey = (key: string): boolean => key.startsWith('_') || key.startsWith('x-');

export function readHeading(map: TreeMap, reading: Reading): Heading {
  return {
    name: readName(map.case, reading),
    tags: map.tags === undefined ? [] : reading.words(['tags'], map.tags),
    skip: readSkip(map.skip, reading),
    only: map.only === undefined ? {} : readOnly(map.only, reading),
  };
}

function readName(name: Tree | undefined, reading: Reading): string | undefined {
  if (name === undefined || name === null) return undefined;
  if (typeof name !== 'object') return String(name).trim() || undefined;
  return reading.wrongType(['case'], name, 'a name', 'put the name in quotes');
}

function readSkip(skip: Tree | undefined, reading: Reading): string | undefined {
  if (skip === undefined || skip === false) return undefined;
  if (skip === true || skip === '') return 'marked as skipped';
  if (typeof skip === 'string') return skip;
  return reading.wrongType(['skip'], skip, 'true, false or a reason');
}

function readOnly(only: Tree, reading: Reading): Only {
  if (!isMap(only)) {
    const hint =
      'write it as in only: { transport: http }; to run one case, give FILE:LINE or --grep';
    return reading.wrongType(['only'], only, 'a map of transport and protocol', hint) ?? {};
  }
  const keys = ['transport', 'protocol'];
  for (const key of Object.keys(only).filter((each) => !keys.includes(each))) {
    const hint = suggest(key, keys, 'keys');
    reading.refuse(
      ['only', key],
      { code: 'unknown-key', message: `unknown key ${key}`, hint },
      'key',
    );
  }
  const choose = <T extends string>(key: string, known: readonly T[]): T[] | undefined => {
    const given = only[key];
    if (given === undefined) return undefined;
    return reading.words(['only', key], given).filter((word, index): word is T => {
      if (known.includes(word as T)) return true;
      const path: Path = ['only', key, index];
      const hint = suggest(word, known, `${key}s`);
      return (
        reading.refuse(path, { code: 'invalid-value', message: `unknown ${key} ${word}`, hint }) ??
        false
      );
    });
  };
  return { transport: choose('transport', TRANSPORTS), protocol: choose('protocol', PROTOCOLS) };
}
