import type { Trace } from '../client/wire.js';
import type { TargetOptions } from './options.js';

/** A job, as far as this layer needs it. */
export interface Host {
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly trace: Trace | undefined;
  readonly secrets: {
    add(secret: string, name?: string): void;
    addTarget(target: TargetOptions): void;
    watch(look: () => void): () => void;
    redact(text: string): string;
  };
  hold(): () => void;
  emit(
    event: { type: 'kept'; path: string; server?: string } | { type: 'note'; message: string },
  ): void;
}
