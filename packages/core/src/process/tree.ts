import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { pause, TIMED_OUT, within } from '../time/wait.js';
import { drained } from './drained.js';
import { familyOf, loneFamily, send, type Family, type Member, type Relative } from './family.js';
import { launchProcess, type Launch } from './launch.js';
import { OutputLog } from './output-log.js';

export type { Launch };

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

const STAGES = ['stdin', 'SIGTERM', 'SIGKILL'] as const;
type Stage = (typeof STAGES)[number];

export interface Stopped {
  readonly exit: Exit;
  /** What it took to end the process that was started. */
  readonly stage: 'already' | Stage;
  /** Descendants that were still running at the end of a stage, when that process was not. */
  readonly orphans: Member[];
}

/** Only a process that is stuck in the kernel, or is another user's, outlasts this. */
const KILL_MS = 5000;

export function describeExit({ code, signal }: Exit): string {
  if (signal) return `was ended by ${signal}`;
  return code === null ? 'could not be ended' : `exited with code ${code}`;
}

const unstopped = new Set<Family>();

function killUnstopped(): void {
  for (const family of unstopped) family.signal('SIGKILL');
}

function ignore(): void {}

/** A server's process and everything that it starts. */
export class ProcessTree {
  readonly pid: number;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly log = new OutputLog();
  /** Settles when the started process has ended and the log has its last words. */
  readonly exited: Promise<Exit>;
  /** How much later than the server's own end that may be seen here. */
  readonly slackMs: number;

  readonly #child: ChildProcessWithoutNullStreams;
  readonly #family: Family;
  readonly #ended: Promise<Exit>;
  readonly #removed: Promise<void> | undefined;
  readonly #watch: NodeJS.Timeout;
  #exit: Exit | undefined;
  #stage: Stopped['stage'] = 'already';
  #stopped: Promise<Stopped> | undefined;

  static async start(launch: Launch): Promise<ProcessTree> {
    return new ProcessTree(await launchProcess(launch), launch);
  }

  private constructor(child: ChildProcessWithoutNullStreams, launch: Launch) {
    this.#child = child;
    this.pid = child.pid as number;
    this.stdin = child.stdin;
    this.stdout = child.stdout;
    // A broken pipe only says that the server has gone, and its exit says that better.
    for (const emitter of [child, child.stdin, child.stdout, child.stderr]) {
      emitter.on('error', ignore);
    }

    const logged = launch.stdoutIsLog ? [child.stderr, child.stdout] : [child.stderr];
    for (const pipe of logged) {
      pipe.setEncoding('utf8').on('data', (text: string) => {
        this.log.append(text);
        launch.onLog?.(text);
      });
    }
    this.#ended = new Promise((resolve) => {
      child.once('exit', (code, signal) => resolve((this.#exit = { code, signal })));
    });
    this.exited = this.#ended.then(async (exit) => {
      await Promise.all(logged.map(drained));
      return exit;
    });

    const { attached } = launch;
    this.slackMs = attached?.slackMs ?? 0;
    this.#removed = attached && this.#ended.then(() => attached.remove());
    this.#family = attached ? loneFamily(child) : familyOf(child, this.pid);
    if (unstopped.size === 0) process.on('exit', killUnstopped);
    unstopped.add(this.#family);
    // After a crash nothing links the server to a child in a session of its own.
    const look = (): void => void (this.#family.alive() || this.#release());
    this.#watch = setInterval(look, this.#family.watchMs).unref();
    // The first look reads every process, so it is taken while the server is still starting.
    setTimeout(look, 10).unref();
  }

  get exit(): Exit | undefined {
    return this.#exit;
  }

  /** The started process and its descendants, as they are now. On Windows, none are known. */
  running(): Relative[] {
    return this.#family.alive() ? this.#family.members() : [];
  }

  /** Sends SIGTERM to these members alone; without any, to the started process. */
  terminate(members: readonly Member[]): void {
    if (members.length === 0) this.#child.kill('SIGTERM');
    for (const { pid } of members) send(pid, 'SIGTERM');
  }

  /**
   * Ends the whole tree: closes stdin, then sends SIGTERM, then SIGKILL, waiting up to `stageMs`
   * between them. A later call joins the first, and cuts it short if it starts from SIGKILL.
   */
  stop(stageMs: number, { from = 'stdin' }: { from?: Stage } = {}): Promise<Stopped> {
    if (this.#stopped && from === 'SIGKILL') this.#enter(from);
    return (this.#stopped ??= this.#stop(stageMs, from));
  }

  async #stop(stageMs: number, from: Stage): Promise<Stopped> {
    const orphans = new Map<number, Member>();
    const noteOrphans = (): void => {
      if (!this.#exit) return;
      for (const { pid, command } of this.#family.members()) orphans.set(pid, { pid, command });
    };
    this.#family.alive();
    if (from !== 'stdin') noteOrphans();
    for (const stage of STAGES.slice(STAGES.indexOf(from))) {
      this.#enter(stage);
      const ms = stage === 'SIGKILL' ? KILL_MS : Math.min(stageMs + this.slackMs, 2 ** 31 - 1);
      if (await this.#goneWithin(ms, stage)) break;
      noteOrphans();
    }
    this.#release();

    const pipes = [this.stdout, this.#child.stderr];
    await Promise.all(pipes.map(drained));
    for (const pipe of [this.stdin, ...pipes]) pipe.destroy();
    this.#child.unref();
    const exit = this.#exit ? await this.exited : { code: null, signal: null };
    if (this.#exit) await this.#removed;
    return { exit, stage: this.#stage, orphans: [...orphans.values()] };
  }

  #enter(stage: Stage): void {
    if (!this.#exit) this.#stage = stage;
    if (stage === 'stdin') this.stdin.end();
    else this.#family.signal(stage);
  }

  async #goneWithin(ms: number, stage: Stage): Promise<boolean> {
    const deadline = performance.now() + ms;
    if ((await within(ms, this.#ended)) === TIMED_OUT) {
      // When this process was busy, an exit that came in time may not have been heard yet.
      await new Promise(setImmediate);
      if (!this.#exit) return false;
    }
    for (let wait = 1; this.#family.alive(); wait = Math.min(wait * 2, 20)) {
      if (performance.now() >= deadline) return false;
      // Catches a child that was forked while the signal was on its way.
      if (stage === 'SIGKILL') this.#family.signal(stage);
      await pause(wait);
    }
    return true;
  }

  #release(): void {
    clearInterval(this.#watch);
    unstopped.delete(this.#family);
    if (unstopped.size === 0) process.off('exit', killUnstopped);
  }
}
