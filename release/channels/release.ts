import { publishToNpm } from '../npm/publish.js';
import { movesLatest, type Channel } from './channel.js';

export const npmRelease: Channel = {
  summary: 'the tagged version to npm, as latest (or as prerelease)',
  from: 'tag',
  needs: ['owner', 'repository'],
  publish: (release) =>
    publishToNpm(release, release.version, movesLatest(release) ? 'latest' : 'prerelease'),
};
