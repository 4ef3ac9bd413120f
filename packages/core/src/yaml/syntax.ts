import { Composer, Lexer, Parser, type CST, type ParsedNode, type YAMLError } from 'yaml';
import { MAX_NESTING } from '../json/value.js';
import { explain, unclosedBracket, unquotedVariable } from './explain.js';
import { tooDeep, type Mistake } from './mistake.js';

export interface Syntax {
  /** Every scalar in it is still a string, so that both readers resolve them in one way. */
  readonly root: ParsedNode | null;
  /** The offset of each tag, ascending: nodes do not keep it. */
  readonly tagOffsets: readonly number[];
}

interface Attempt extends Syntax {
  readonly error?: YAMLError;
  /** Known without the composer, and more to the point than its error. */
  readonly mistake?: Mistake;
  /** The offset of the innermost bracket that was open at the end. */
  readonly unclosed?: number;
}

const OPTIONS = {
  schema: 'failsafe',
  resolveKnownTags: false,
  merge: false,
  // Its own check for repeated keys takes quadratic time.
  uniqueKeys: false,
} as const;

/** Parses one document. After its first mistake, what else a parser says is mostly noise. */
export function parseSyntax(text: string): Syntax | Mistake {
  const strict = attempt(text, new Lexer());
  if (strict.mistake) return strict.mistake;
  if (!strict.error) return strict;

  const lenient = attempt(text, lenientLexer());
  // With every bracket closed, a complaint about their indentation would hide the real mistake.
  if (lenient.unclosed === undefined) {
    return lenient.mistake ?? (lenient.error ? explain(lenient.error) : lenient);
  }
  const aboutBracket = /end with a [}\]]/.test(strict.error.message);
  return aboutBracket ? unclosedBracket(text, lenient.unclosed) : explain(strict.error);
}

/** Like Go's YAML, for which existing stories were written, it ignores indentation in brackets. */
function lenientLexer(): Lexer {
  const lexer = new Lexer();
  let indentNext = 0;
  return Object.defineProperty(lexer, 'indentNext', {
    get: () => ((lexer as unknown as { flowLevel: number }).flowLevel > 0 ? 0 : indentNext),
    set: (value: number) => (indentNext = value),
  });
}

function attempt(text: string, lexer: Lexer): Attempt {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const tagOffsets: number[] = [];
  const brackets: number[] = [];
  const stop = (mistake: Mistake): Attempt => ({ root: null, tagOffsets, mistake });

  let inScalar = false;
  for (const lexeme of lexer.lex(text)) {
    const { offset } = parser;
    const first = inScalar ? '' : lexeme.charAt(0);
    inScalar = lexeme === '\x1f';
    if (first === '!') tagOffsets.push(offset);
    else if (first === '}' || first === ']') brackets.pop();
    else if (first === '\x18') brackets.length = 0;
    else if (first === '{' || first === '[') {
      const isVariable = brackets.length > 0 && text.startsWith('${', offset - 1);
      if (isVariable) return stop(unquotedVariable(text, offset - 1));
      brackets.push(offset);
    }
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Composing recurses. Besides collections, the stack holds the document and one scalar.
    if (parser.stack.length > MAX_NESTING + 2) return stop(tooDeep(offset));
    if (tokens.at(-1)?.type === 'error' && brackets.length === 0) break;
  }
  tokens.push(...parser.end());

  const documents = [...new Composer(OPTIONS).compose(tokens, true, text.length)];
  const [error] = documents.flatMap((it) => it.errors).sort((a, b) => a.pos[0] - b.pos[0]);
  const second = documents[1];
  if (!error && second) return stop(strayContent(second.range[0]));
  return { root: documents[0]?.contents ?? null, tagOffsets, error, unclosed: brackets.at(-1) };
}

function strayContent(offset: number): Mistake {
  return {
    code: 'yaml-syntax',
    offset,
    message: 'this comes after the end of the document',
    hint: 'start a new document with a line of ---',
  };
}

/** Where a node starts for its reader: at its tag, if it has one. */
export function startOf(node: ParsedNode, { tagOffsets }: Syntax): number {
  const [start] = node.range;
  return node.tag === undefined ? start : (tagOffsets.findLast((it) => it < start) ?? start);
}
