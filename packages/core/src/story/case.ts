import type { TransportName } from '../transport/transport.js';
import type { YamlDocument } from '../yaml/document.js';
import type { Classic } from './classic.js';

/** The targets that a case is meant for. */
export interface Only {
  readonly transport?: readonly TransportName[];
  /** Revisions and eras. */
  readonly protocol?: readonly string[];
}

/** What a case has in either form. */
export interface Heading {
  readonly name?: string;
  readonly tags: readonly string[];
  /** The reason for skipping it. */
  readonly skip?: string;
  readonly only: Only;
}

export interface Case extends Heading {
  readonly name: string;
  readonly document: YamlDocument;
  readonly body: Classic;
  /** Earlier cases of its file, without which it makes no sense. */
  readonly needs: readonly Case[];
  /** Whether it goes on a connection on which a story has spoken in the modern era. */
  readonly modern: boolean;
}
