import { checkDraft } from '../config/check.js';
import { mapValues } from '../config/draft.js';
import { Mistakes } from '../config/mistakes.js';
import type { JobOptions, TargetOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { AssayError } from '../diagnostic/problem.js';
import type { Job } from '../job/job.js';
import { environmentValue, fillText, isEnvironment } from '../yaml/template.js';
import { readDescription, type ServerDescription } from './description.js';

/** Names one server in the ways of every job, or else by `server`. */
export interface Choice extends Partial<JobOptions> {
  /** A name in the config, or what the config would say under a name. */
  readonly server?: string | ServerDescription;
}

/** `text` with the environment filled in, and every other variable still to come. */
export const withEnvironment = (text: string): string =>
  fillText(text, (use) => (isEnvironment(use) ? (environmentValue(use) ?? '') : `\${${use.name}}`));

/** The options with which any job finds the chosen server, and the secrets that it lists. */
export async function asJobOptions(
  choice: Choice,
  job: Job,
): Promise<JobOptions & { secrets: readonly string[] }> {
  const { server, target = {} } = choice;
  if (server === undefined) return { ...choice, target, secrets: [] };
  if (typeof server === 'string') return { ...choice, target, servers: [server], secrets: [] };

  const { settings, secrets } = await readDescription(server);
  if ((settings.command ?? settings.url ?? settings.image) === undefined) {
    const message = 'the server has no command, URL or image';
    const hint = "give one, as in command: ['node', 'server.js']";
    throw new AssayError('input', { code: 'invalid-target', message, hint });
  }
  const mistakes = new Mistakes();
  const draft = { settings, secrets, folder: job.folder, placeOf: () => undefined };
  checkDraft(draft, job.secrets, mistakes.in(draft), false);
  await mistakes.refuseIfAny();
  for (const name of secrets) {
    const value = settings.vars?.[name] ?? settings.env?.[name.replace(/^env\./, '')];
    if (typeof value === 'string') job.secrets.add(withEnvironment(value), name);
  }
  return { ...choice, target: { ...asFlags(settings), ...target }, secrets };
}

export async function chooseServer(choice: Choice, job: Job): Promise<ServerSpec> {
  const options = await asJobOptions(choice, job);
  const [spec, other] = await resolveServers(options, job);
  if (!spec || other)
    throw new AssayError('input', { code: 'ambiguous-server', message: 'name one server' });
  return { ...spec, secrets: [...spec.secrets, ...options.secrets] };
}

/** In a flag, `${env.NAME}` is left to the shell, so here it has to be filled in beforehand. */
function asFlags(settings: TargetOptions): TargetOptions {
  const { command, mounts, url, cwd, ca, env } = settings;
  return {
    ...settings,
    command: command?.map(withEnvironment),
    mounts: mounts?.map(withEnvironment),
    url: url && withEnvironment(url),
    cwd: cwd && withEnvironment(cwd),
    ca: ca && withEnvironment(ca),
    env: env && mapValues(env, withEnvironment),
  };
}
