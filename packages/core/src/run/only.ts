import { listed } from '../diagnostic/describe.js';
import { eraOf, type Revision } from '../protocol/revisions.js';
import type { Only } from '../story/case.js';
import type { TransportName } from '../transport/transport.js';

export function wrongTransport({ transport }: Only, actual: TransportName): string | undefined {
  if (!transport || transport.includes(actual)) return undefined;
  return `only for ${listed(transport, 'or')}, and this is ${actual}`;
}

export function wrongRevision(
  { protocol }: Only,
  actual: Revision | undefined,
): string | undefined {
  if (!protocol) return undefined;
  if (actual && (protocol.includes(actual) || protocol.includes(eraOf(actual)))) return undefined;
  return `only for ${listed(protocol, 'or')}, and ${actual ? `this is ${actual}` : 'no revision was agreed'}`;
}
