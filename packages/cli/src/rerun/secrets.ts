import type { Piece } from './shell.js';

const SECRET_NAME =
  /secret|passw|credential|(token|cookie|authorization|apikey|signature)$|(^|[_-])(key|auth|pass|pwd|pat|jwt|sig|session)$/i;

/** These also name plain settings, such as `MAX_TOKENS=5` and `AUTH_MODE=disabled`. */
const MAYBE_SECRET_NAME = /^(?!.*[_-](file|path|url|mode)$).*(auth|token|cookie|signature)/i;

/** A shorter secret would also be found where it is only part of another word. */
const DISTINCTIVE_LENGTH = 6;

interface Span {
  readonly start: number;
  readonly end: number;
  /** What the secret is called, should no variable hold it yet. */
  readonly name: string;
}

/**
 * Replaces the secrets in a command line by environment variables: by one that already holds the
 * secret, so that the line works as it is, or else by one that the user has to set.
 */
export function hideSecrets(words: readonly string[], env: NodeJS.ProcessEnv): Piece[][] {
  const named = words.map((word, index) => namedSpans(word, words[index - 1]));
  const variables = new Map<string, string>();
  const variableFor = (secret: string, name: string): string => {
    const variable = variables.get(secret) ?? chooseVariable(secret, name, env, variables);
    variables.set(secret, variable);
    return variable;
  };
  const secrets = named
    .flatMap((spans, at) => spans.map((s) => ({ ...s, text: words[at]?.slice(s.start, s.end) })))
    .flatMap(({ text = '', name }) => (text.length < DISTINCTIVE_LENGTH ? [] : { text, name }));

  return words.map((word, index) => {
    const spans = [...(named[index] ?? []), ...passwordSpans(word)];
    for (const { text, name } of secrets) {
      for (let at = word.indexOf(text); at >= 0; at = word.indexOf(text, at + 1)) {
        spans.push({ start: at, end: at + text.length, name });
      }
    }
    const pieces: Piece[] = [];
    let done = 0;
    for (const { start, end, name } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (end <= done) continue;
      const secret = word.slice(Math.max(start, done), end);
      pieces.push(word.slice(done, start), { variable: variableFor(secret, name) });
      done = end;
    }
    return [...pieces, word.slice(done)];
  });
}

/** Values that a name gives away: `Authorization: …`, `API_KEY=…`, `--token …` and `?key=…`. */
function namedSpans(word: string, previous = ''): Span[] {
  const spans: Span[] = [];
  const add = (name: string, start: number, end: number): void => {
    const likely = end - start >= DISTINCTIVE_LENGTH && MAYBE_SECRET_NAME.test(name);
    if (end > start && (likely || SECRET_NAME.test(name))) spans.push({ start, end, name });
  };
  const pair = /^(?:--(?:header|env)=)?-*([\w.-]+)(?:=|:(?!\/\/)\s*(?:(?:Bearer|Basic) +)?)/i;
  const [lead, name] = pair.exec(word) ?? [];
  if (lead && name) add(name, lead.length, word.trimEnd().length);
  if (/^--?(?!-|no-)[\w-]+$/.test(previous) && !word.startsWith('-')) add(previous, 0, word.length);
  for (const { 0: whole, 1: key = '', index } of word.matchAll(/[?&]([\w.-]+)=[^&#\s]*/g)) {
    add(key, index + key.length + 2, index + whole.length);
  }
  return spans;
}

function passwordSpans(word: string): Span[] {
  return [...word.matchAll(/(:\/\/[^\s/:]*:)([^\s/]+)@/g)].map((match) => ({
    start: match.index + (match[1]?.length ?? 0),
    end: match.index + match[0].length - 1,
    name: 'URL_PASSWORD',
  }));
}

function chooseVariable(
  secret: string,
  name: string,
  env: NodeJS.ProcessEnv,
  chosen: ReadonlyMap<string, string>,
): string {
  const wanted = name
    .toUpperCase()
    .replace(/\W/g, '_')
    .replace(/^[_\d]+/, '');
  const holders = Object.keys(env).filter((key) => env[key] === secret && /^[A-Z]\w*$/i.test(key));
  const holder = holders.includes(wanted) ? wanted : holders.find((key) => SECRET_NAME.test(key));
  if (holder) return holder;
  if (holders[0] && secret.length >= DISTINCTIVE_LENGTH) return holders[0];

  const taken = new Set([...chosen.values(), ...Object.keys(env)]);
  let variable = wanted;
  for (let n = 2; taken.has(variable); n++) variable = `${wanted}_${n}`;
  return variable;
}
