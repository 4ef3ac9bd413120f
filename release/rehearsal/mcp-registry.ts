import assert from 'node:assert/strict';
import { readServerJson } from '../mcp-registry/server-json.js';
import type { Stage } from './stage.js';
import { standInRegistry } from './stand-in-registry.js';

export const mcpRegistryStage: Stage = {
  name: 'mcp-registry: publish server.json to a stand-in, twice',
  async run(rehearsal) {
    const { url, sha256, published, close } = await standInRegistry(rehearsal.folder('publisher'));
    rehearsal.atEnd(close);
    const changes = {
      settings: { ...rehearsal.settings, mcpPublisherSha256: sha256 },
      loopback: { mcpRegistry: url, downloads: url },
    };
    await rehearsal.publish('mcp-registry', changes);
    await rehearsal.publish('mcp-registry', changes);
    assert.deepEqual(published, [readServerJson(rehearsal.root)]);
  },
};
