import { PartialFrame } from './frames.js';

const LF = 0x0a;
const CR = 0x0d;

/** Cuts bytes into lines at LF or CRLF, looking at each byte once. */
export class LineSplitter {
  /** The line that has begun and not ended. */
  readonly rest = new PartialFrame();
  readonly #maxBytes: number;
  readonly #onLine: (line: Buffer) => void;

  constructor(maxBytes: number, onLine: (line: Buffer) => void) {
    this.#maxBytes = maxBytes;
    this.#onLine = onLine;
  }

  /** False when a line is over the limit. The splitter is of no use after that. */
  push(chunk: Buffer): boolean {
    let start = 0;
    for (let end; (end = chunk.indexOf(LF, start)) !== -1; start = end + 1) {
      let line = chunk.subarray(start, end);
      if (this.rest.length > 0) {
        this.rest.add(line);
        line = this.rest.take();
      }
      if (line.at(-1) === CR) line = line.subarray(0, -1);
      if (line.length > this.#maxBytes) return this.#refuse();
      this.#onLine(line);
    }
    if (start === chunk.length) return true;
    const length = this.rest.length + chunk.length - start - (chunk.at(-1) === CR ? 1 : 0);
    if (length > this.#maxBytes) return this.#refuse();
    this.rest.add(chunk.subarray(start));
    return true;
  }

  #refuse(): false {
    this.rest.take();
    return false;
  }
}
