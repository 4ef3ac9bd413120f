import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Target } from '../client/target.js';
import { show } from '../diagnostic/describe.js';
import { suggest } from '../diagnostic/nearest.js';
import { AssayError } from '../diagnostic/problem.js';
import { REVISIONS, isRevision } from '../protocol/revisions.js';
import { TRANSPORTS, type TransportName } from '../transport/transport.js';
import type { TargetOptions } from './options.js';

/** Node's timers fire at once when they are set for longer. */
const MAX_TIMER_MS = 2 ** 31 - 1;

function refuse(message: string, hint?: string): never {
  throw new AssayError('input', { code: 'invalid-target', message, hint });
}

/** Checks what the user said about a server, and fills in the defaults. */
export function resolveTarget(options: TargetOptions, folder: string): Target {
  const command = options.command?.length ? options.command : undefined;
  const { url, protocol = 'auto' } = options;
  if (!command && url === undefined) {
    refuse(
      'no server to test',
      'give its command after --, as in "-- node server.js", or its address with --url',
    );
  }
  if (command?.[0] === '') refuse('the command is empty');
  if (url !== undefined) checkUrl(url);
  if (protocol !== 'auto' && !isRevision(protocol)) {
    refuse(`unknown protocol revision ${show(protocol)}`, `use auto, ${REVISIONS.join(', ')}`);
  }
  if (url === undefined && Object.keys(options.headers ?? {}).length > 0) {
    refuse('headers need an HTTP server', 'give its address with --url');
  }
  const cwd = resolve(folder, options.cwd ?? '.');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    refuse(`the server's folder ${options.cwd ?? cwd} does not exist`);
  }
  return {
    command,
    url,
    headers: checkHeaders(options.headers ?? {}),
    env: options.env ?? {},
    cwd,
    ca: options.ca === undefined ? undefined : readCertificates(options.ca, folder),
    insecure: options.insecure ?? false,
    transport: chooseTransport(options),
    protocol,
    timeoutMs: Math.min(options.timeoutMs ?? 10_000, MAX_TIMER_MS),
    startTimeoutMs: Math.min(options.startTimeoutMs ?? 60_000, MAX_TIMER_MS),
    stopTimeoutMs: Math.min(options.stopTimeoutMs ?? 250, MAX_TIMER_MS),
    maxMessageBytes: options.maxMessageBytes ?? 64 * 2 ** 20,
  };
}

function checkUrl(url: string): void {
  if (URL.canParse(url) && /^https?:$/.test(new URL(url).protocol)) return;
  refuse(
    `${show(url)} is not an http or https URL`,
    'write it in full, as in http://127.0.0.1:3000/mcp',
  );
}

function chooseTransport({ transport, url }: TargetOptions): TransportName {
  if (transport === undefined) return url === undefined ? 'stdio' : 'http';
  const known = TRANSPORTS.find((name) => name === transport);
  if (!known)
    refuse(`unknown transport ${show(transport)}`, suggest(transport, TRANSPORTS, 'transports'));
  if (known === 'stdio' && url !== undefined)
    refuse('the stdio transport has no URL', 'leave out --url');
  if (known !== 'stdio' && url === undefined) refuse(`the ${known} transport needs --url`);
  return known;
}

function checkHeaders(headers: Readonly<Record<string, string>>): Record<string, string> {
  const checked = Object.entries(headers).map(([name, value]) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) refuse(`${show(name)} is not a valid header name`);
    if (/[^\t -~\x80-\xff]/.test(value)) {
      refuse(`the header ${name} has a line break or another character that HTTP cannot carry`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(checked);
}

function readCertificates(file: string, folder: string): string {
  const path = resolve(folder, file);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    refuse(`the certificate file ${file} does not exist`);
  }
  const text = readFileSync(path, 'utf8');
  if (!text.includes('-----BEGIN ')) refuse(`${file} holds no certificate in PEM form`);
  return text;
}
