import type { Channel, Release } from './channels/channel.js';
import { run } from './programs.js';
import { Refusal } from './refusal.js';
import { unset } from './settings.js';

/** The one way into a channel: first the refusals, then lint, tests and the build. */
export async function publish(channel: Channel, release: Release): Promise<void> {
  const missing = unset(release.settings, channel.needs);
  if (missing.length > 0 && !release.dryRun) throw new Refusal(`unset: ${missing.join(', ')}`);
  if (!release.loopback) {
    for (const script of release.dryRun ? ['build'] : ['lint', 'test', 'build']) {
      await run('npm', ['run', script], { cwd: release.root, env: release.env, shown: true });
    }
  }
  await channel.publish(release);
}
