import type { Environment } from '../programs.js';
import type { SettingName, Settings } from '../settings.js';

/** One attempt to publish. Channels take everything from here, and nothing from the process. */
export interface Release {
  /** The checkout. When `publish` is called, it is consistent, tested and built. */
  root: string;
  /** The version that the checkout's packages carry. */
  version: string;
  settings: Settings;
  /** Say what would be published, and contact no registry. Settings may be unset. */
  dryRun: boolean;
  /** The git tag that is being released: `v1.2.3`. */
  tag?: string;
  /** Whether the GitHub Release is marked as a prerelease. See `movesLatest`. */
  prerelease?: boolean;
  /** Where packed files are left for a later job, or taken from an earlier one. */
  folder?: string;
  now: Date;
  /** Pass it to every program. It is also where the CI system's variables are read. */
  env: Environment;
  say(line: string): void;
  /**
   * Set only by the rehearsal and by tests, never from the command line. It skips lint, tests and
   * the build, and is refused unless every registry is on loopback. Registries speak plain HTTP.
   */
  loopback?: Loopback;
}

export interface Loopback {
  /** URLs. The container registry is `settings.containerRegistry`. */
  npmRegistry?: string;
  mcpRegistry?: string;
  /** Where mcp-publisher's releases are downloaded from. */
  downloads?: string;
}

export interface Channel {
  /** One line for `--help`. */
  summary: string;
  /** What the checkout has to be: the branch main, or the commit of the version's tag. */
  from: 'main' | 'tag';
  needs: readonly SettingName[];
  /** Throws the channel's own refusals that need not wait for lint and tests. */
  refuse?(release: Release): void;
  /** Has to be safe to run again after it failed half-way. */
  publish(release: Release): Promise<void>;
}

/** A prerelease, by its version or by its mark on GitHub, never becomes `latest`. */
export function movesLatest({ version, prerelease }: Release): boolean {
  return !prerelease && !version.includes('-');
}
