/** How a user names a server and says how to treat it. The same for every job. */
export interface TargetOptions {
  /** The program and its arguments. No shell reads them. */
  readonly command?: readonly string[];
  readonly url?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Laid over the runner's own environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** Where the command starts. */
  readonly cwd?: string;
  /** A file of PEM certificates to trust. */
  readonly ca?: string;
  readonly insecure?: boolean;
  /** `stdio`, `http` or `sse`. By default `http` where there is a URL, else `stdio`. */
  readonly transport?: string;
  /** `auto` (the default) or a revision. */
  readonly protocol?: string;
  /** For each step; 10 s by default. */
  readonly timeoutMs?: number;
  /** Until the server's first answer; 60 s by default. */
  readonly startTimeoutMs?: number;
  /** For each stage of ending the server; 250 ms by default. */
  readonly stopTimeoutMs?: number;
  /** 64 MiB by default. */
  readonly maxMessageBytes?: number;
}

/** What every job takes. */
export interface JobOptions {
  readonly target: TargetOptions;
  /** Where relative paths start; the process's own folder by default. */
  readonly folder?: string;
  /** Makes warnings fail. */
  readonly strict?: boolean;
  /** Asks for `wire` events. */
  readonly trace?: boolean;
  /** Ends the job early. Its servers are stopped before `end` comes. */
  readonly signal?: AbortSignal;
}
