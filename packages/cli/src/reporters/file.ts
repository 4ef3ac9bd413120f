import type { JobEvent, Problem } from '@mcp-assay/core';
import { saveFile } from '../system/save.js';
import { NO_COLOURS, type Output } from '../system/terminal.js';
import type { Occasion, Reporter } from './reporter.js';

export interface FileReport {
  hear(event: JobEvent): void;
  /** Ends the report and writes it, or says why it could not. */
  save(end: JobEvent): Problem | undefined;
}

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission denied',
  EEXIST: 'a part of its path is a file',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a part of its path is a file',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
};

export function openFileReport(reporter: Reporter, file: string, occasion: Occasion): FileReport {
  const parts: string[] = [];
  const out: Output = {
    colours: NO_COLOURS,
    live: false,
    write: (text) => void parts.push(text),
    progress: () => {},
  };
  const hear = reporter({ ...occasion, out, toFile: true });

  return {
    hear,
    save(end) {
      hear(end);
      try {
        saveFile(file, parts.join(''));
        return undefined;
      } catch (error) {
        const { code = '', message } = error as NodeJS.ErrnoException;
        return {
          code: 'report-not-written',
          message: `cannot write the report ${file}: ${CAUSES[code] ?? message}`,
          hint: 'give --reporter another file',
        };
      }
    },
  };
}
