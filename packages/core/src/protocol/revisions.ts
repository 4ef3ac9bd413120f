/** Every revision of MCP, oldest first. Their names sort as their dates do. */
export const REVISIONS = [
  '2024-11-05',
  '2025-03-26',
  '2025-06-18',
  '2025-11-25',
  '2026-07-28',
] as const;

export type Revision = (typeof REVISIONS)[number];

/** Legacy revisions open with `initialize`; modern ones put the same facts in every request. */
export type Era = 'legacy' | 'modern';

export const LATEST_LEGACY: Revision = '2025-11-25';
export const LATEST: Revision = '2026-07-28';

export function isRevision(value: unknown): value is Revision {
  return REVISIONS.includes(value as Revision);
}

export function eraOf(revision: Revision): Era {
  return revision > LATEST_LEGACY ? 'modern' : 'legacy';
}

/** A link to a page of the specification, such as `basic/transports#stdio`. */
export function specLink(revision: Revision, page: string): string {
  return `https://modelcontextprotocol.io/specification/${revision}/${page}`;
}
