import { escapeText } from '../diagnostic/escape.js';
import { Tagged, isMap, type Tree, type TreeMap } from '../json/tagged.js';
import { setOwn } from '../json/value.js';
import { spellBlock, spellInline } from '../yaml/edit/spell.js';

const WIDTH = 100;
/** YAML refuses a longer key unless it is introduced by `?`. */
const LONGEST_KEY = 1000;
/** No file can hold this tag. */
const TEMPLATE = '${}';

/** A text in which `${name}` is a variable. In any other text that is written, it is literal. */
export const template = (text: string): Tagged => new Tagged(TEMPLATE, text);

/** A text as a template has to spell it. */
export const escapeVariables = (text: string): string => text.replaceAll('${', () => '$${');

export interface CaseDraft {
  readonly name: string;
  /** Lines to stand above the case. They may hold anything that a server said. */
  readonly comments?: readonly string[];
  /** Such as `skip`, `tags` and `only`. */
  readonly heading?: TreeMap;
  /** Each as in a story: `{ call: 'add', with: {…}, expect: {…} }`. */
  readonly steps: readonly TreeMap[];
}

/** A story file in the step form, which loads back to the values that it was given. */
export function writeStory(cases: readonly CaseDraft[], comments: readonly string[] = []): string {
  const top = comments.length > 0 ? `${writeComments(comments)}\n` : '';
  return top + cases.map(writeCase).join('---\n');
}

function writeCase({ name, comments = [], heading, steps }: CaseDraft): string {
  const [only] = steps;
  const body = only && steps.length === 1 ? only : { steps: [...steps] };
  // Nothing is filled into a heading, so nothing in it is escaped.
  const lines = linesOf({ case: name, ...heading, ...(escaped(body) as TreeMap) }, 0, true);
  return `${writeComments(comments)}${lines.join('\n')}\n`;
}

/** One item of `steps`, for a case that grows and should not be spelt anew each time. */
export function writeStep(step: TreeMap): string {
  return `${stepLines(escaped(step)).join('\n')}\n`;
}

const stepLines = (step: Tree): string[] => indented(itemLines(step, 1, true));

/** Any other map that has variables filled in when it is read, such as a part of `assay.yaml`. */
export function writeMap(map: TreeMap): string {
  return `${linesOf(escaped(map) as TreeMap, 0).join('\n')}\n`;
}

export function writeComments(lines: readonly string[]): string {
  const safe = (line: string): string => escapeText(line).replace(/[\ufffe\uffff]/g, '\ufffd');
  return lines.map((line) => `${`# ${safe(line)}`.trimEnd()}\n`).join('');
}

function escaped(tree: Tree): Tree {
  if (typeof tree === 'string') return escapeVariables(tree);
  if (Array.isArray(tree)) return tree.map(escaped);
  if (tree instanceof Tagged)
    return tree.tag === TEMPLATE ? tree.value : new Tagged(tree.tag, escaped(tree.value));
  if (!isMap(tree)) return tree;
  const copy: TreeMap = {};
  for (const [key, part] of Object.entries(tree)) setOwn(copy, escapeVariables(key), escaped(part));
  return copy;
}

function linesOf(tree: Tree[] | TreeMap, depth: number, isCase = false): string[] {
  if (Array.isArray(tree)) return tree.flatMap((item) => itemLines(item, depth));
  return Object.entries(tree).flatMap(([name, part]) => {
    const key = inline(name, false);
    if (isCase && name === 'steps' && Array.isArray(part) && part.length > 0)
      return ['steps:', ...part.flatMap(stepLines)];
    if (key.length > LONGEST_KEY) return [`? ${key}`, ...entryLines(':', part, depth)];
    return entryLines(`${key}:`, part, depth);
  });
}

function itemLines(item: Tree, depth: number, isStep = false): string[] {
  if (!isFilled(item) || (!isStep && fits('-', item, depth))) return entryLines('-', item, depth);
  return linesOf(item, depth + 1).map((line, at) => (at === 0 ? `- ${line}` : indent(line)));
}

/** `lead` and a value: on one line if that is short, and else with the value below. */
function entryLines(lead: string, tree: Tree, depth: number): string[] {
  const [start, value] =
    tree instanceof Tagged ? [`${lead} !!${tree.tag}`, tree.value] : [lead, tree];
  const block = typeof tree === 'string' && isLines(tree) ? spellBlock(tree, '  ') : undefined;
  if (block) return [`${lead} ${block[0]}`, ...block[1].split('\n')];
  if (!isFilled(value) || fits(lead, tree, depth)) return [`${lead} ${inline(tree, false)}`];
  return [start, ...indented(linesOf(value, depth + 1))];
}

function inline(tree: Tree, inFlow: boolean): string {
  if (tree instanceof Tagged) return `!!${tree.tag} ${inline(tree.value, inFlow)}`;
  if (Array.isArray(tree)) return `[${tree.map((item) => inline(item, true)).join(', ')}]`;
  if (isMap(tree) && isFilled(tree)) {
    const pairs = Object.entries(tree).map(
      ([key, part]) => `${inline(key, true)}: ${inline(part, true)}`,
    );
    return `{ ${pairs.join(', ')} }`;
  }
  const isEscapeHeavy = typeof tree === 'string' && /["\\]/.test(tree);
  return spellInline(tree, inFlow, isEscapeHeavy ? 'QUOTE_SINGLE' : 'PLAIN');
}

const fits = (lead: string, tree: Tree, depth: number): boolean =>
  !holdsLines(tree) && 2 * depth + lead.length + 1 + inline(tree, false).length <= WIDTH;

const isLines = (text: string): boolean => text.trimEnd().includes('\n');

function holdsLines(tree: Tree): boolean {
  if (typeof tree === 'string') return isLines(tree);
  return isFilled(tree) && Object.values(tree).some(holdsLines);
}

const isFilled = (tree: Tree): tree is Tree[] | TreeMap =>
  (Array.isArray(tree) || isMap(tree)) && Object.keys(tree).length > 0;

const indent = (line: string): string => line && `  ${line}`;
const indented = (lines: string[]): string[] => lines.map(indent);
