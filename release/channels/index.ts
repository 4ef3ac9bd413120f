import type { Channel } from './channel.js';

/** `npm run release:publish -- NAME` */
export const channels: Record<string, Channel> = {};
