import { setTimeout as sleep } from 'node:timers/promises';
import { imageIsPublic } from '../mcp-registry/image.js';
import { publishServerJson } from '../mcp-registry/publisher.js';
import { listing, registryOf } from '../npm/registry.js';
import { Refusal } from '../refusal.js';
import { imageRepository, serverName, setting } from '../settings.js';
import { cliPackage } from '../workspace.js';
import { movesLatest, type Channel, type Release } from './channel.js';

export const mcpRegistry: Channel = {
  summary: 'server.json to the MCP Registry, once the npm package and the image are out',
  from: 'tag',
  needs: [
    'owner',
    'repository',
    'containerRegistry',
    'imageName',
    'mcpPublisherVersion',
    'mcpPublisherSha256',
  ],
  async publish(release) {
    const { settings, version, say } = release;
    const entry = `${serverName(settings)} ${version}`;
    if (!movesLatest(release)) {
      // The registry has no tags: its latest is the highest version, prerelease or not.
      return say(`skipped ${entry}: a prerelease would become the registry's latest`);
    }
    if (release.dryRun) {
      const publisher = `mcp-publisher ${setting(settings, 'mcpPublisherVersion')}`;
      return say(`would publish ${entry} with ${publisher}`);
    }
    await waitForPackages(release);
    const isNew = await publishServerJson(release);
    say(isNew ? `published ${entry}` : `skipped ${entry}: already published`);
  },
};

/** The registry looks both packages up, and a fresh upload can take a while to show. */
async function waitForPackages(release: Release): Promise<void> {
  for (let triesLeft = release.loopback ? 0 : 12; ; triesLeft--) {
    const absent = await absentPackages(release);
    if (absent.length === 0) return;
    if (triesLeft === 0) {
      throw new Refusal(absent.join('\n'), 'run the release and docker channels first');
    }
    release.say(`waiting: ${absent.join('; ')}`);
    await sleep(10_000);
  }
}

async function absentPackages(release: Release): Promise<string[]> {
  const { settings, version } = release;
  const onNpm = (await listing(await registryOf(release), cliPackage))?.versions[version];
  if (onNpm && onNpm.mcpName !== serverName(settings)) {
    throw new Refusal(`${cliPackage}@${version} on npm lacks the mcpName ${serverName(settings)}`);
  }
  const image = `${imageRepository(settings)}:${version}`;
  return [
    ...(onNpm ? [] : [`${cliPackage}@${version} is not on npm`]),
    ...((await imageIsPublic(release)) ? [] : [`${image} cannot be pulled without a login`]),
  ];
}
