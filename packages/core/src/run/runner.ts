import type { Connection } from '../client/connection.js';
import { unreachable, wasNotDelivered, wasTurnedAway } from '../client/first-contact.js';
import { Server } from '../client/server.js';
import type { Target } from '../client/target.js';
import { show } from '../diagnostic/describe.js';
import type { Finding } from '../diagnostic/finding.js';
import { valueAt } from '../json/value.js';
import type { Job } from '../job/job.js';
import { declaredVersion, methodOf } from '../protocol/message.js';
import { isRevision, type Revision } from '../protocol/revisions.js';
import type { Case } from '../story/case.js';
import { inputsOf } from '../story/classic.js';
import { ClassicCase } from './classic-case.js';
import type { Failure } from './failure.js';
import { Lane } from './lane.js';
import { wrongRevision, wrongTransport } from './only.js';

/** How long a server that has not been heard from may take to show that it cannot start. */
const COLD_EXIT_MS = 1000;
/** How long a message that gets no answer may take to crash the server. */
const CRASH_MS = 100;

export type Played = { readonly skipped: string } | { readonly failures: readonly Failure[] };

/** Runs cases against one server, one after another, and keeps that server going. */
export class Runner {
  private readonly job: Job;
  private readonly server: Server;
  private readonly lanes: Record<'legacy' | 'modern', Lane>;
  /** For each case that passed, how often its lane had lost the server by then. */
  private readonly passed = new Map<Case, number>();
  private readonly failed = new Set<Case>();
  /** The broken frames of the case that is being played. */
  private broken: Map<string, Failure> | undefined;
  private previous: Case | undefined;
  private reached = false;

  constructor(job: Job, target: Target, cases: readonly Case[], handshake: boolean) {
    this.job = job;
    const { signal, trace } = job;
    this.server = new Server(target, {
      signal,
      trace,
      fault: (finding, cause) => this.fault(finding, cause),
    });
    this.lanes = {
      legacy: new Lane(
        this.server,
        cases.filter(({ modern }) => !modern),
        handshake,
      ),
      modern: new Lane(this.server, [], false),
    };
  }

  async play(next: Case): Promise<Played> {
    const lane = this.lanes[next.modern ? 'modern' : 'legacy'];
    const { target } = this.server;
    await this.noticeLoss(lane);
    const skipped =
      next.skip ?? wrongTransport(next.only, target.transport) ?? this.unmetNeed(next, lane);
    if (skipped !== undefined) return { skipped };
    const connection = await lane.connectionFor(next);
    const unfit = wrongRevision(next.only, revisionOf(next) ?? connection.revision);
    if (unfit !== undefined) return { skipped: unfit };

    const logMark = connection.tree?.log.mark() ?? 0;
    const broken = (this.broken = new Map<string, Failure>());
    const failures = await new ClassicCase(next.body, connection, target).play();
    if (failures.length === 0 && endsUnheard(next)) {
      await connection.until(
        () => false,
        connection.watch.spoke || connection.tree === undefined ? CRASH_MS : COLD_EXIT_MS,
      );
      if (connection.lost) failures.push({ ...connection.lost, at: [] });
    }
    this.broken = undefined;
    this.previous = next;
    failures.unshift(...broken.values());

    this.reached ||= connection.watch.spoke;
    if (!this.reached) await this.blameTheStart(next, connection, failures);
    if (failures.length === 0) {
      this.passed.set(next, lane.losses);
      return { failures };
    }
    this.failed.add(next);
    const last = failures.at(-1);
    const logged = connection.tree?.log.since(logMark).text;
    if (last && logged && !failures.some(({ stderr }) => stderr)) {
      failures[failures.length - 1] = {
        ...last,
        stderr: connection.tree?.log.tail(Math.min(20, logged.trimEnd().split('\n').length)),
      };
    }
    if (connection.lost) await lane.drop();
    return { failures };
  }

  /** Call after the last case, for a crash that no later case is there to notice. */
  async finish(): Promise<void> {
    for (const lane of Object.values(this.lanes)) await this.noticeLoss(lane);
  }

  dispose(): Promise<void> {
    return this.server.dispose();
  }

  private fault(finding: Finding, cause: string): void {
    if (finding.severity === 'warning' || !this.broken) return this.job.find(finding, cause);
    const { code, message, hint } = finding;
    if (!this.broken.has(code)) this.broken.set(code, { code, message, hint, at: [] });
  }

  /** A server that went away while no case was using it. */
  private async noticeLoss(lane: Lane): Promise<void> {
    const { lost, tree } = lane.connection ?? {};
    if (!lost) return;
    await lane.drop();
    if (this.job.signal.aborted) return;
    const message = `${lost.message}${this.previous ? ` after the case ${show(this.previous.name)}` : ''}`;
    // A server may end itself.
    if (tree?.exit?.code === 0 && lost.code === 'server-exited')
      this.job.emit({ type: 'note', message });
    else this.job.find({ ...lost, code: `process/${lost.code}`, severity: 'error', message }, '');
  }

  private unmetNeed({ needs }: Case, lane: Lane): string | undefined {
    for (const need of needs) {
      const losses = this.passed.get(need);
      if (losses === lane.losses) continue;
      const why =
        losses !== undefined
          ? 'and the server was lost since'
          : this.failed.has(need)
            ? 'which failed'
            : 'which was skipped';
      return `it needs the case ${show(need.name)}, ${why}`;
    }
    return undefined;
  }

  /** Rejects if a case failed only because there never was a server to answer it. */
  private async blameTheStart(
    played: Case,
    connection: Connection,
    failures: readonly Failure[],
  ): Promise<void> {
    const failure = failures.at(-1);
    if (!failure || this.job.signal.aborted) return;
    const unanswered = failure.code === 'timeout' || wasTurnedAway(failure);
    const unopened = played.body.opens !== undefined && unanswered && failures.length === 1;
    if (wasNotDelivered(failure) || unopened) throw unreachable(connection, failure);
    if (failure.code !== 'server-exited' || connection.transport.request) return;
    // The message may have killed it. One that cannot start dies unprompted too.
    const second = await this.server.connect();
    await second.until(() => false, 2 * (performance.now() - connection.openedAt) + COLD_EXIT_MS);
    const { lost } = second;
    await this.server.release(second);
    if (lost) throw unreachable(second, lost);
    this.reached = true;
  }
}

/** Whether a case ends on a message whose effect on the server nothing in it waits for. */
function endsUnheard({ body }: Case): boolean {
  const last = body.moves.at(-1);
  return last?.kind === 'in' && last.ids.length === 0 && last.answers === undefined;
}

/** The revision that a case asks for itself. */
function revisionOf({ body, only }: Case): Revision | undefined {
  if (!only.protocol) return undefined;
  return inputsOf(body)
    .map(({ message }) =>
      methodOf(message) === 'initialize'
        ? valueAt(message, 'params', 'protocolVersion')
        : declaredVersion(message),
    )
    .find(isRevision);
}
