import { publishToNpm } from '../npm/publish.js';
import { canaryVersion } from '../versions.js';
import type { Channel } from './channel.js';

export const canary: Channel = {
  summary: '<coming version>-alpha-<date> to npm, as next',
  from: 'main',
  needs: ['owner', 'repository'],
  publish: (release) =>
    publishToNpm(release, canaryVersion(release.root, release.version, release.now), 'next'),
};
