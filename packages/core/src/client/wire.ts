/** One thing that passed between the runner and a server. */
export interface WireEntry {
  /** `http` is a request line or a status; `log` is what the server wrote beside the protocol. */
  readonly kind: 'sent' | 'received' | 'http' | 'log' | 'process';
  /** Clipped when it is very long. */
  readonly text: string;
  /** When, in milliseconds since the epoch. */
  readonly at: number;
}

export type Trace = (kind: WireEntry['kind'], text: string) => void;
