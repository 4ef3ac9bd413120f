// The wire watch looks at every frame, whichever rule drew it, and reports under these ids.
import type { Flaw } from '../../../client/frames.js';
import type { Rule } from '../../rule.js';

type Wording = Pick<Rule, 'about' | 'fix'>;

const watched = (): void => undefined;

const either = (what: string): Record<Exclude<Flaw, 'blank' | 'unfinished'>, Wording> => ({
  'not-json': {
    about: `${what} is JSON`,
    fix: 'write messages with a JSON library, and send nothing else where they go',
  },
  'not-jsonrpc': {
    about: `${what} is a JSON-RPC message`,
    fix: 'give each message "jsonrpc": "2.0" and exactly one of "method", "result" and "error"',
  },
  'not-utf8': {
    about: `${what} is UTF-8`,
    fix: "encode messages as UTF-8, whatever the system's locale",
  },
  'too-deep': {
    about: `${what} nests no deeper than clients can parse`,
    fix: 'flatten the value; in a schema, use $ref for recursion',
  },
});

const stdout: Record<Flaw, Wording> = {
  ...either('every line of stdout'),
  blank: { about: 'stdout has no empty lines', fix: 'end each message with one line break' },
  unfinished: {
    about: 'the last message on stdout is complete',
    fix: 'end each message with a line break, and flush stdout before exiting',
  },
};

const body: Record<Exclude<Flaw, 'blank'>, Wording> = {
  ...either('every reply body and event'),
  unfinished: {
    about: 'the last event of a stream is complete',
    fix: 'end each event with an empty line',
  },
};

const rulesOf = (
  prefix: string,
  wordings: Record<string, Wording>,
  transports: Rule['transports'],
): Rule[] =>
  Object.entries(wordings).map(([flaw, wording]) => ({
    id: prefix + flaw,
    ...wording,
    transports,
    examine: watched,
  }));

export const frameRules: readonly Rule[] = [
  ...rulesOf('stdio/stdout-', stdout, ['stdio']),
  ...rulesOf('http/body-', body, ['http', 'sse']),
  {
    id: 'jsonrpc/unasked-response',
    about: 'every response has the id of a request',
    fix: 'respond to requests only, each with its id exactly as it came',
    examine: watched,
  },
  {
    id: 'jsonrpc/second-response',
    about: 'no request is answered twice',
    fix: 'return after sending a response, also on the error path',
    examine: watched,
  },
  {
    id: 'protocol/message-shape',
    about: "every message fits its revision's schema",
    fix: 'give the field the type that the schema asks for; leave an optional one out instead of sending null',
    examine: watched,
  },
  {
    id: 'jsonrpc/result-type',
    about: 'every result has a known resultType',
    fix: 'add "resultType": "complete" to every finished result',
    claims: ({ code, path }) => code === 'protocol/message-shape' && path === 'result.resultType',
    examine: watched,
  },
];
