import { serverForm } from '../config/form.js';
import { Mistakes } from '../config/mistakes.js';
import type { TargetOptions } from '../config/options.js';
import type { Tree } from '../json/tagged.js';
import { Reading } from '../yaml/reading.js';

type Measured = 'timeoutMs' | 'startTimeoutMs' | 'stopTimeoutMs' | 'maxMessageBytes';

/** A server as `assay.yaml` has it under its name. A duration is written as in `10s`. */
export interface ServerDescription extends Omit<TargetOptions, Measured | 'env'> {
  /** Laid over the runner's own environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** For each request; 10s by default. */
  readonly timeout?: string;
  /** Until the server's first answer; 60s by default. */
  readonly startTimeout?: string;
  /** For each stage of ending the server; 250ms by default. */
  readonly stopTimeout?: string;
  /** As in `512KiB`; 64MiB by default. */
  readonly maxMessage?: string | number;
  /** Variables, saved values and `env.NAME` whose values are never printed or written. */
  readonly secrets?: readonly string[];
  readonly stories?: string | readonly string[];
  readonly description?: string;
}

/** Rejects with every key and value that `assay.yaml` would not take. */
export async function readDescription(
  written: ServerDescription,
): Promise<{ settings: TargetOptions; secrets: readonly string[] }> {
  const mistakes = new Mistakes();
  const reading = new Reading(mistakes.in({ placeOf: () => undefined }));
  const server = reading.read(serverForm, JSON.parse(JSON.stringify(written)) as Tree, ['server']);
  await mistakes.refuseIfAny();
  const { stories, secrets, timeout, startTimeout, stopTimeout, maxMessage, description, ...rest } =
    server as NonNullable<typeof server>;
  const settings = Object.entries({
    ...rest,
    timeoutMs: timeout,
    startTimeoutMs: startTimeout,
    stopTimeoutMs: stopTimeout,
    maxMessageBytes: maxMessage,
  }).filter(([, value]) => value !== undefined);
  return { settings: Object.fromEntries(settings), secrets: secrets ?? [] };
}
