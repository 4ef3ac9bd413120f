import type { Finding } from '../diagnostic/finding.js';
import type { Revision } from '../protocol/revisions.js';
import type { Headers, TransportName } from '../transport/transport.js';
import type { Trace } from './wire.js';

/** A server to test, checked and with every default filled in. */
export interface Target {
  readonly command?: readonly string[];
  readonly url?: string;
  readonly headers: Headers;
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  /** PEM text. */
  readonly ca?: string;
  readonly insecure: boolean;
  readonly transport: TransportName;
  readonly protocol: Revision | 'auto';
  readonly timeoutMs: number;
  readonly startTimeoutMs: number;
  readonly stopTimeoutMs: number;
  readonly maxMessageBytes: number;
  readonly renewal?: Renewal;
}

/** The parts of a target that may differ from one start to the next. */
export interface Renewal {
  /** Asked before each process is started. */
  launch(): Promise<Pick<Target, 'command' | 'env'>>;
  /**
   * Asked before each connection, once the server is up. It may have to wait for a file, and
   * rejects when that does not come or `gone` aborts.
   */
  headers(gone?: AbortSignal): Promise<Headers>;
}

/** Whoever uses a server, as the client layer sees them. */
export interface Observer {
  readonly signal: AbortSignal;
  readonly trace?: Trace;
  /**
   * The wire watch saw something. An error is a broken frame. Faults of one `cause` differ only
   * in detail.
   */
  fault(finding: Finding, cause: string): void;
}
