import type { Level, Requirement } from '../requirement.js';

type Page = Requirement['page'];
type Span = Pick<Requirement, 'since' | 'until'>;

const JSON_RPC = 'https://www.jsonrpc.org/specification';
const ERRORS = `${JSON_RPC}#error_object`;
const LEGACY: Span = { until: '2025-11-25' };
const MODERN: Span = { since: '2026-07-28' };

const messages = (anchor: string): Page => ({
  '2024-11-05': `basic/messages#${anchor}`,
  '2025-03-26': `basic#${anchor}`,
});
const MESSAGES: Page = { '2024-11-05': 'basic/messages', '2025-03-26': 'basic#messages' };
const STDIO: Page = {
  '2024-11-05': 'basic/transports#stdio',
  '2026-07-28': 'basic/transports/stdio',
};
const ENCODING: Page = {
  '2024-11-05': 'https://www.rfc-editor.org/rfc/rfc8259#section-8.1',
  '2025-03-26': 'basic/transports',
};
const EVENTS =
  'https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation';
const NESTING = 'https://www.rfc-editor.org/rfc/rfc8259#section-9';
const CAPABILITIES = 'basic/lifecycle#operation';

const checked = (
  id: string,
  rule: string,
  level: Level,
  page: Page,
  says: string,
  span?: Span,
): Requirement => ({ id: `jsonrpc-${id}`, rule, level, page, says, ...span });
const unseen = (
  id: string,
  level: Level,
  page: Page,
  says: string,
  why: string,
  span?: Span,
): Requirement => ({ id: `jsonrpc-${id}`, unseen: why, level, page, says, ...span });

// prettier-ignore
export const jsonrpcRequirements: readonly Requirement[] = [
  checked('stdout-json', 'stdio/stdout-not-json', 'MUST', STDIO,
    'Only messages go to stdout, each on a single line.'),
  checked('stdout-jsonrpc', 'stdio/stdout-not-jsonrpc', 'MUST', STDIO,
    'JSON on stdout is a JSON-RPC 2.0 message; a response has a result or an error, never both.'),
  checked('stdout-utf8', 'stdio/stdout-not-utf8', 'MUST', ENCODING,
    'Messages on stdout are UTF-8.'),
  checked('stdout-depth', 'stdio/stdout-too-deep', 'PRACTICE', NESTING,
    'Messages on stdout stay within the depth at which JSON parsers give up.'),
  checked('stdout-blank', 'stdio/stdout-blank', 'SHOULD', STDIO,
    'One line break parts messages: an empty line is no message.'),
  checked('stdout-delimited', 'stdio/stdout-unfinished', 'MUST', STDIO,
    'Every message on stdout ends with a line break.'),
  checked('body-json', 'http/body-not-json', 'MUST', MESSAGES,
    'A successful reply body, and the data of a message event, is JSON.'),
  checked('body-jsonrpc', 'http/body-not-jsonrpc', 'MUST', MESSAGES,
    'JSON sent over HTTP is a JSON-RPC 2.0 message; a response has a result or an error, never both.'),
  checked('body-utf8', 'http/body-not-utf8', 'MUST', ENCODING,
    'Messages over HTTP are UTF-8.'),
  checked('body-depth', 'http/body-too-deep', 'PRACTICE', NESTING,
    'Messages over HTTP stay within the depth at which JSON parsers give up.'),
  checked('event-delimited', 'http/body-unfinished', 'MUST', EVENTS,
    'An event ends with an empty line; clients discard one that does not.'),
  checked('response-id', 'jsonrpc/unasked-response', 'MUST', messages('responses'),
    'A response carries the id of the request that it answers.'),
  checked('one-response', 'jsonrpc/second-response', 'MUST', `${JSON_RPC}#response_object`,
    'A request gets a single response.'),
  checked('schema', 'protocol/message-shape', 'MUST', 'basic#schema',
    "Messages have the fields and types of their revision's schema."),
  checked('server-message-ids', 'protocol/message-shape', 'MUST', MESSAGES,
    "A server's request has a string or integer id, and its notification has none."),
  checked('result-type', 'jsonrpc/result-type', 'MUST', 'basic#resulttype',
    'Every result has a resultType that the protocol or an extension defines.', MODERN),
  checked('no-server-requests', 'jsonrpc/no-server-requests', 'MUST', 'basic/patterns',
    'A server never sends a request.', MODERN),
  checked('client-capabilities', 'jsonrpc/client-capabilities', 'MUST', CAPABILITIES,
    'A server uses only the capabilities that the client declared.', { since: '2025-06-18', ...LEGACY }),
  checked('client-capabilities-advised', 'jsonrpc/client-capabilities', 'SHOULD', CAPABILITIES,
    'A server uses only the capabilities that the client declared.', { until: '2025-03-26' }),
  checked('fresh-ids', 'jsonrpc/server-request-ids', 'MUST', messages('requests'),
    'A server uses no request id twice in one session.', LEGACY),
  checked('meta-keys', 'protocol/meta-keys', 'MUST', 'basic#meta',
    'A _meta key is an optional prefix of dotted labels and a slash, then a name with a letter or digit at each end.', { since: '2025-06-18' }),
  checked('trace-context', 'protocol/meta-keys', 'MUST', 'basic#meta',
    'A traceparent in _meta has the W3C format.', MODERN),
  checked('icons', 'protocol/icons', 'SHOULD', 'basic#icons',
    'An icon is at a web URL or in a base64 data URI, and its sizes are WxH or "any".', { since: '2025-11-25' }),
  checked('ping', 'jsonrpc/ping', 'MUST', 'basic/utilities/ping#behavior-requirements',
    'A ping is answered promptly, with an empty result.', LEGACY),
  checked('failure-is-error', 'jsonrpc/unknown-method', 'MUST', ERRORS,
    'A request that cannot be served gets an error.'),
  checked('method-not-found', 'jsonrpc/unknown-method', 'SHOULD', ERRORS,
    'The error for an unknown method is -32601.'),
  checked('notification-unanswered', 'jsonrpc/notifications', 'MUST', messages('notifications'),
    'A notification gets no response.'),
  checked('single-response', 'jsonrpc/unasked-batch', 'MUST', `${JSON_RPC}#response_object`,
    'The response to a single request is one object.'),
  checked('any-id', 'jsonrpc/request-ids', 'MUST', messages('responses'),
    'Whichever string or integer a request has for its id, the response has the same.'),
  checked('reads-utf8', 'jsonrpc/unicode', 'MUST', ENCODING,
    'Input is read as UTF-8.'),
  checked('reads-json', 'jsonrpc/json-syntax', 'MUST', MESSAGES,
    'A message may be written in any way that JSON allows.'),
  checked('open-params', 'jsonrpc/extra-fields', 'SHOULD', messages('requests'),
    'Params and their _meta are open: keys that the server does not know are no reason to refuse.'),
  checked('split-message', 'stdio/split-message', 'MUST', STDIO,
    'A message ends at its line break, not where a read ends.'),
  checked('joined-messages', 'stdio/joined-messages', 'MUST', STDIO,
    'Each line is a message, however many come in one read.'),
  checked('overlapping-requests', 'jsonrpc/pipelining', 'MUST', `${JSON_RPC}#response_object`,
    'A request is answered even if others are under way.'),
  checked('large-request', 'jsonrpc/large-message', 'MUST', `${JSON_RPC}#response_object`,
    'A large request is answered, if only with an error.'),
  checked('batches', 'jsonrpc/batch', 'MUST', 'basic#batching',
    'A server accepts batches.', { since: '2025-03-26', until: '2025-03-26' }),
  checked('survives', 'jsonrpc/survives-malformed', 'MUST', ERRORS,
    'Malformed input is an error of that one message, and later requests are still answered.'),
  checked('parse-error', 'jsonrpc/parse-error', 'SHOULD', ERRORS,
    'Input that is not JSON gets error -32700, or an HTTP error status.'),
  checked('invalid-request', 'jsonrpc/invalid-request', 'SHOULD', ERRORS,
    'JSON that is no valid request, such as one with a null id, is not served; its error is -32600.'),
  checked('error-object', 'jsonrpc/error-object', 'MUST', messages('responses'),
    'An error has an integer code and a message.'),
  checked('reserved-codes', 'jsonrpc/reserved-codes', 'MUST', 'basic#error-codes',
    'Of -32020 to -32099 only the defined codes are sent, and the retired -32002 and -32042 are not.', MODERN),
  checked('own-codes', 'jsonrpc/reserved-codes', 'SHOULD', 'basic#error-codes',
    "A server's own codes lie outside the range that JSON-RPC reserves.", MODERN),

  unseen('legacy-codes', 'SHOULD', 'basic#error-codes',
    'New implementations keep out of the codes -32000 to -32019.',
    'older implementations may keep theirs, and the age of one does not show', MODERN),
  unseen('reserved-meta', 'MUST', 'basic#meta',
    'A server assumes nothing about the values of reserved _meta keys, and leaves the reserved prefixes to MCP.',
    'assumptions do not show, and official extensions add reserved keys at any time', { since: '2025-06-18' }),
  unseen('reverse-dns', 'SHOULD', 'basic#meta',
    'The prefix of a _meta key is a domain name in reverse.',
    'a prefix does not say which end of it is the top-level domain', { since: '2025-11-25' }),
  unseen('baggage', 'MUST', 'basic#meta',
    'A tracestate or baggage in _meta has the W3C format.',
    'they travel with requests, which a server does not send', MODERN),
  unseen('sends-pings', 'SHOULD', 'basic/utilities/ping#implementation-considerations',
    'Pings are sent now and then, at a rate that can be set, and one that times out is logged and ends the connection.',
    'no interval is given, so no wait would be long enough', LEGACY),
  unseen('explicit-state', 'MUST', 'basic#statelessness',
    'State that outlives a request is named by an identifier in each request, and does not depend on the connection.',
    "it takes knowledge of what a server's tools mean", MODERN),
  unseen('client-info-untrusted', 'SHOULD', 'basic#meta',
    'What a client says of itself changes neither behaviour nor access.',
    'the names to which a server would react cannot be guessed', MODERN),
  unseen('stdio-credentials', 'SHOULD', 'basic#auth',
    'A stdio server takes its credentials from the environment.',
    'where a process finds its credentials does not show on the wire', { since: '2025-03-26' }),
];
