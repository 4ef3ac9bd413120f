import { Tagged, isMap, type Tree } from '../../json/tagged.js';
import { stringifyJson } from '../../json/text.js';
import { resolvePlain } from '../scalar.js';

/** What only an escape in double quotes can carry, or keep in sight. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\u00a0\u2028\u2029\ufffe\uffff]/gu;

const isPrintable = (text: string): boolean => text.search(UNSEEN) === -1;

function doubleQuoted(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(UNSEEN, (found) => found.split('').map(escape).join(''));
}

const canBePlain = (text: string, inFlow: boolean): boolean =>
  /^[\p{L}\p{N}_/(]/u.test(text) &&
  !/: | #|[: ]$/.test(text) &&
  !(inFlow && /[,[\]{}]/.test(text)) &&
  isPrintable(text) &&
  resolvePlain(text) === text;

/** A value on one line. A text keeps `style`, the `yaml` package's name for one, where it can. */
export function spellInline(tree: Tree, inFlow: boolean, style = 'PLAIN'): string {
  if (typeof tree === 'string') {
    if (style === 'PLAIN' && canBePlain(tree, inFlow)) return tree;
    if (style === 'QUOTE_SINGLE' && isPrintable(tree)) return `'${tree.replaceAll("'", "''")}'`;
    return doubleQuoted(tree);
  }
  if (tree instanceof Tagged) return `!!${tree.tag} ${spellInline(tree.value, inFlow)}`;
  if (Array.isArray(tree)) return `[${tree.map((it) => spellInline(it, true, style)).join(', ')}]`;
  if (!isMap(tree)) return stringifyJson(tree);
  const pairs = Object.entries(tree).map(
    ([key, part]) => `${spellInline(key, true, style)}: ${spellInline(part, true, style)}`,
  );
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

/** The header and lines of a literal block, for a text that one can hold. */
export function spellBlock(text: string, indent: string): [string, string] | undefined {
  const lines = text.replace(/\n$/, '').split('\n');
  const isSound = (line: string): boolean =>
    isPrintable(line) && (line === '' || line.trim() !== '');
  if (!/^\S/.test(text) || lines.at(-1) === '' || !lines.every(isSound)) return undefined;
  return [text.endsWith('\n') ? '|' : '|-', lines.map((line) => line && indent + line).join('\n')];
}

const LONGEST_INLINE = 60;

/** The lines of a map or list. Each short part of it stays on one line. */
export function spellLines(tree: Tree): string[] {
  const isLong = (part: Tree): boolean =>
    (isMap(part) || Array.isArray(part)) && spellInline(part, false).length > LONGEST_INLINE;
  if (Array.isArray(tree)) {
    return tree.flatMap((item) =>
      (isLong(item) ? spellLines(item) : [spellInline(item, false)]).map(
        (line, at) => (at === 0 ? '- ' : '  ') + line,
      ),
    );
  }
  return Object.entries(tree ?? {}).flatMap(([name, part]: [string, Tree]) => {
    const key = spellInline(name, false);
    if (isLong(part)) return [`${key}:`, ...spellLines(part).map((line) => `  ${line}`)];
    return [`${key}: ${spellInline(part, false)}`];
  });
}
