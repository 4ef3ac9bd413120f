import { spawnSync, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { systemTable, type ProcessTable, type Running } from './process-table.js';

export interface Member {
  readonly pid: number;
  readonly command: string;
}

export interface Relative extends Member {
  readonly parent: number;
}

/** A started process and all that descends from it, as far as the system lets that be known. */
export interface Family {
  /** How often to call `alive` so as to know a descendant before its parent dies. */
  readonly watchMs: number;
  /** Looks again, and says whether any of them still runs. */
  alive(): boolean;
  /** Those that ran at the last look. */
  members(): Relative[];
  signal(signal: 'SIGTERM' | 'SIGKILL'): void;
}

export function familyOf(child: ChildProcess, pid: number): Family {
  return process.platform === 'win32' ? windowsFamily(child, pid) : new PosixFamily(pid);
}

/** An engine's client. What it starts belongs to the engine, which needs it to clean up. */
export function loneFamily(child: ChildProcess): Family {
  return {
    watchMs: 60_000,
    alive: () => child.exitCode === null && child.signalCode === null,
    members: () => [],
    signal: (signal) => void child.kill(signal),
  };
}

/** The leader's process group and session, and every descendant that was seen to leave them. */
export class PosixFamily implements Family {
  readonly watchMs: number;
  readonly #leader: number;
  readonly #table: ProcessTable;
  /** A process never joins the family later, so each of these is read only once. */
  readonly #strangers = new Set<number>();
  #members = new Map<number, Running>();
  /** The groups and sessions that members lead. An empty one is dropped: its id may be reused. */
  #groups: Set<number>;

  constructor(leader: number, table: ProcessTable = systemTable()) {
    this.#leader = leader;
    this.#table = table;
    this.#groups = new Set([leader]);
    this.watchMs = table.watchMs;
  }

  alive(): boolean {
    // A member can fork and end between the listing and the reading, so "none" is confirmed.
    if (this.#look() || (send(-this.#leader, 0) && this.#look())) return true;
    this.#groups.clear();
    return false;
  }

  members(): Relative[] {
    return [...this.#members.values()].map((member) => ({
      pid: member.pid,
      parent: member.parent,
      command: this.#table.commandLine(member),
    }));
  }

  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (!this.alive()) return;
    for (const group of this.#groups) send(-group, signal);
    // Many servers take a second SIGTERM as an order to skip their clean-up.
    for (const { pid, group } of this.#members.values()) {
      if (!this.#groups.has(group)) send(pid, signal);
    }
  }

  #look(): boolean {
    if (this.#groups.size === 0 && this.#members.size === 0) return false;
    const running = this.#table.list(this.#strangers);
    if (!running) return send(-this.#leader, 0);

    const found = new Map<number, Running>();
    const belongs = ({ pid, parent, group, session = group, started }: Running): boolean =>
      this.#groups.has(group) ||
      this.#groups.has(session) ||
      found.has(parent) ||
      this.#members.get(pid)?.started === started;
    for (let before = -1; before !== found.size;) {
      before = found.size;
      for (const candidate of running) if (belongs(candidate)) found.set(candidate.pid, candidate);
    }
    for (const { pid } of running) if (!found.has(pid)) this.#strangers.add(pid);

    this.#members = found;
    if (found.size === 0) return false;
    const inUse = [...found.values()].flatMap(({ group, session = group }) => [group, session]);
    this.#groups = new Set(inUse.filter((id) => this.#groups.has(id) || found.has(id)));
    return true;
  }
}

export function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Windows has no gentle signal for a console program, and finds a tree only by a live leader. */
function windowsFamily(child: ChildProcess, pid: number): Family {
  const alive = (): boolean => child.exitCode === null && child.signalCode === null;
  return {
    watchMs: 60_000,
    alive,
    members: () => [],
    signal() {
      if (!alive()) return;
      const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
      const options = { stdio: 'ignore', windowsHide: true, timeout: 10_000 } as const;
      if (spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], options).status !== 0) {
        child.kill();
      }
    },
  };
}
