import { unescape } from 'node:querystring';
import type { TargetOptions } from '../config/options.js';
import { ELLIPSIS } from '../diagnostic/describe.js';
import type { Problem } from '../diagnostic/problem.js';

const MASK = '[redacted]';
const CREDENTIAL = /auth|token|secret|passw|credential|cookie|(^|[-_]|api)key$|signature/i;
/** A shorter text would be found all over ordinary output. */
const TELLING_LENGTH = 4;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Values that must appear in nothing that is printed or written. */
export class Secrets {
  private forms: string[] = [];
  private pattern: RegExp | undefined;

  get isEmpty(): boolean {
    return this.pattern === undefined;
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.forms.includes(secret)) return;
    const escaped = JSON.stringify(secret).slice(1, -1);
    const forms = [secret, secret.trim(), escaped, JSON.stringify(escaped).slice(1, -1)];
    forms.push(new URLSearchParams({ '': secret }).toString().slice(1));
    forms.push(encodeURIComponent(Buffer.from(secret).toString()));
    this.forms = [...new Set([...this.forms, ...forms])].sort((a, b) => b.length - a.length);
    const alternatives = this.forms.map((form) =>
      form.length < TELLING_LENGTH ? `(?<![\\w-])${literal(form)}(?![\\w-])` : literal(form),
    );
    this.pattern = new RegExp(alternatives.join('|'), 'g');
  }

  addHeader(name: string, value: string): void {
    if (!CREDENTIAL.test(name)) return;
    if (/cookie/i.test(name)) {
      for (const pair of value.split(';')) this.add(pair.slice(pair.indexOf('=') + 1));
    } else this.add(value.replace(/^(Bearer|Basic|Token|DPoP) +/i, ''));
  }

  /** Adds what is plainly a credential in the description of a target. */
  addTarget({ headers = {}, env = {}, url }: TargetOptions): void {
    for (const [name, value] of Object.entries(headers)) this.addHeader(name, value);
    for (const [name, value] of Object.entries(env)) {
      // A short value under such a name is a setting, as in AUTH_MODE=none.
      if (CREDENTIAL.test(name) && value.length >= 8 && !/_(FILE|PATH|URL|MODE)$/i.test(name))
        this.add(value);
    }
    if (url === undefined || !URL.canParse(url)) return;
    const { username, password, searchParams } = new URL(url);
    this.add(password);
    this.add(unescape(password));
    // On the wire they are a Basic credential.
    if (username || password)
      this.add(Buffer.from(unescape(`${username}:${password}`)).toString('base64'));
    for (const [name, value] of searchParams) if (CREDENTIAL.test(name)) this.add(value);
  }

  redact(text: string): string {
    if (!this.pattern) return text;
    const pieces = text.replace(this.pattern, MASK).split(ELLIPSIS);
    // Clipping a long text may have cut through a secret, on either side of an ellipsis.
    return pieces
      .map((piece, index) => this.redactEdges(piece, index > 0, index < pieces.length - 1))
      .join(ELLIPSIS);
  }

  redactProblem<P extends Problem>(problem: P): P {
    const copy: Record<string, unknown> = { ...(problem as Problem) };
    for (const [key, value] of Object.entries(copy)) {
      const isProse = !['code', 'severity', 'spec'].includes(key);
      if (typeof value === 'string' && isProse) copy[key] = this.redact(value);
    }
    const { position } = problem;
    if (position?.source !== undefined) {
      const column = this.redact(position.source.slice(0, position.column - 1)).length + 1;
      copy.position = { ...position, column, source: this.redact(position.source) };
    }
    return copy as P;
  }

  private redactEdges(piece: string, atStart: boolean, atEnd: boolean): string {
    let text = piece;
    for (const form of this.forms) {
      if (atStart && atEnd && text.length >= TELLING_LENGTH && form.includes(text)) return MASK;
      for (let length = form.length - 1; length >= TELLING_LENGTH; length--) {
        if (atEnd && text.endsWith(form.slice(0, length))) text = text.slice(0, -length) + MASK;
        if (atStart && text.startsWith(form.slice(-length))) text = MASK + text.slice(length);
      }
    }
    return text;
  }
}
