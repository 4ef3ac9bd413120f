import type { Client, Profile } from '../client/client.js';
import type { Connection } from '../client/connection.js';
import { Unsupported, negotiate } from '../client/negotiate.js';
import { Server } from '../client/server.js';
import type { Target } from '../client/target.js';
import { Site } from '../config/site.js';
import { Transcript } from '../config/transcript.js';
import type { Finding } from '../diagnostic/finding.js';
import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { JobEvent } from '../job/events.js';
import { Job } from '../job/job.js';
import type { Json } from '../json/value.js';
import type { ProcessTree } from '../process/tree.js';
import { lastGasp } from '../run/last-gasp.js';
import { chooseServer, type Choice } from './choice.js';
import { SdkTransport } from './sdk-transport.js';
import { vary, type Variation } from './variation.js';

export interface OpenOptions extends Choice, Variation {
  /** Hears the wire, the wire watch's findings and notes as they come, without secrets. */
  readonly onEvent?: (event: JobEvent) => void;
}

/** Checks the server's settings and prepares its port and sandbox. A connection starts it. */
export async function openServer(options: OpenOptions): Promise<OpenServer> {
  const transcript = new Transcript();
  const stopping = new AbortController();
  options.signal?.addEventListener('abort', () => stopping.abort());
  if (options.signal?.aborted) stopping.abort();
  const job = new Job({ target: {}, ...options, trace: true }, stopping.signal, (event) => {
    if (event.type === 'wire') transcript.trace(event.entry.kind, event.entry.text);
    options.onEvent?.(event);
  });
  try {
    const spec = await vary(await chooseServer(options, job), options, job);
    return new OpenServer(job, await Site.open(spec, job), transcript, stopping);
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    const problems = error.problems.map((problem) => job.secrets.redactProblem(problem));
    throw new AssayError(error.blame, problems);
  }
}

/** A server in the hands of a program, with the wire watch on. What it throws is not redacted. */
export class OpenServer {
  private readonly job: Job;
  private readonly site: Site;
  private readonly server: Server;
  private readonly record: Transcript;
  private readonly stopping: AbortController;
  private readonly connections: Connection[] = [];
  private readonly riders = new WeakMap<object, SdkTransport>();
  private readonly opening = new Set<Promise<unknown>>();

  constructor(job: Job, site: Site, record: Transcript, stopping: AbortController) {
    this.job = job;
    this.site = site;
    this.record = record;
    this.stopping = stopping;
    this.server = new Server(site.target, {
      signal: job.signal,
      trace: site.trace,
      fault: (finding, cause) => job.find(finding, cause),
      hear: ({ line, message }) => this.riders.get(line)?.hear(message),
    });
  }

  get target(): Target {
    return this.server.target;
  }

  /** Why a connection broke, if one did. */
  get breakdown(): Problem | undefined {
    const problems = this.connections.map(({ breakdown }) => breakdown);
    return problems.find((problem) => problem && problem.code !== 'interrupted');
  }

  /** The requests that have no response yet. */
  get unanswered(): string[] {
    return this.connections
      .flatMap(({ watch }) => watch.ledger.openRequests())
      .map(({ method }) => String(method));
  }

  /** A connection on which nothing has been said. */
  async connect(): Promise<Connection> {
    const connection = await this.whileOpening(this.server.connect());
    this.connections.push(connection);
    return connection;
  }

  /** The engine's client, on the server's pinned revision or else its newest. */
  async client(profile: Profile = { questions: [] }): Promise<Client> {
    const client = await this.whileOpening(negotiate(this.server, this.target.protocol, profile));
    if (client instanceof Unsupported) throw client.toError();
    this.connections.push(client.connection);
    return client;
  }

  /** A new connection, to give to `connect` of an official SDK's client. */
  async sdkTransport(): Promise<SdkTransport> {
    const connection = await this.connect();
    const rider = new SdkTransport(connection, this.target, () => this.server.release(connection));
    this.riders.set(connection.watch, rider);
    return rider;
  }

  /** The value of one of `vars`, `sandbox` or `port`. */
  variable(name: string): Promise<Json | undefined> {
    return this.site.variable(name);
  }

  /** The end of what its processes logged, as it came: secrets are still in it. */
  stderr(): string {
    return this.trees.map(({ log }) => log.text()).join('');
  }

  /** The last lines of that, short enough to show with a failure. */
  stderrTail(): string | undefined {
    return this.trees.at(-1)?.log.tail() || undefined;
  }

  /** The wire and the log, without secrets, by the names of files to keep them in. */
  transcript(): Record<string, string> {
    this.job.secrets.refresh();
    return this.record.files((text) => this.job.secrets.redact(text));
  }

  redact<P extends Problem | Finding>(problem: P): P {
    this.job.secrets.refresh();
    return this.job.secrets.redactProblem(problem);
  }

  /** Resolves when the wire watch has had its say on all that has come. */
  async settled(): Promise<void> {
    await this.server.shapes.settled;
  }

  /** Ends its processes, and gives the crash that had ended one, if nothing has shown it yet. */
  async stop({ mayCrash = false } = {}): Promise<Problem | undefined> {
    if (this.opening.size > 0) this.stopping.abort();
    await Promise.allSettled(this.opening);
    try {
      if (mayCrash || this.breakdown || this.job.signal.aborted) return undefined;
      return await lastGasp(this.server, this.trees);
    } finally {
      await this.server.dispose();
      this.job.flush({ over: true });
    }
  }

  /** Leaves nothing behind but, after a failure, the sandbox. */
  async close({ failed = false } = {}): Promise<void> {
    await this.stop({ mayCrash: true });
    this.stopping.abort();
    await this.site.close({ failed });
    this.job.flush({ over: true });
  }

  private get trees(): ProcessTree[] {
    return [...new Set(this.connections.flatMap(({ tree }) => tree ?? []))];
  }

  private async whileOpening<T>(work: Promise<T>): Promise<T> {
    this.opening.add(work);
    try {
      return await work;
    } finally {
      this.opening.delete(work);
    }
  }
}
