import { specLink } from '../../../protocol/revisions.js';
import type { Requirement } from '../../requirement.js';

type Page = Requirement['page'];

export const modern = (anchor: string): string => `basic/transports/streamable-http#${anchor}`;

/** A server that speaks 2024-11-05 over Streamable HTTP is held to that transport's first text. */
export const streamable = (anchor: string, modernAnchor?: string): Page => ({
  '2024-11-05': specLink('2025-03-26', `basic/transports#${anchor}`),
  '2025-03-26': `basic/transports#${anchor}`,
  ...(modernAnchor !== undefined && { '2026-07-28': modern(modernAnchor) }),
});

export const SENDING = streamable('sending-messages-to-the-server', 'sending-messages');
export const LISTENING = streamable('listening-for-messages-from-the-server');
export const RESUMING = streamable('resumability-and-redelivery');
export const SESSIONS = streamable('session-management');

export const SECURITY: Page = {
  '2024-11-05': 'basic/transports#security-warning',
  '2026-07-28': 'basic/transports/streamable-http',
};
