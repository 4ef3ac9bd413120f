import type { TargetOptions } from '@mcp-assay/core';
import type { Flags, FlagValues } from './flag.js';
import { deadline, duration, header, names, on, size, text, variable } from './values.js';

/** How every command is told which server to test. The engine checks that they fit together. */
export const targetFlags = {
  server: {
    takes: 'NAME',
    about: 'test this server of assay.yaml or --config; may be repeated',
    rerun: true,
    read: names,
  },
  config: {
    takes: 'FILE',
    about: "read the servers from this file, or from an MCP client's JSON (default: assay.yaml)",
    rerun: true,
    read: text,
  },
  url: {
    short: 'u',
    takes: 'URL',
    about: 'reach the server over HTTP; with a command, start that and wait until the URL answers',
    rerun: true,
    read: text,
  },
  image: {
    takes: 'IMAGE',
    about: 'start the server in a container of this image; a command then follows its name',
    rerun: true,
    read: text,
  },
  header: {
    takes: "'NAME: VALUE'",
    about: 'send this HTTP header; may be repeated',
    rerun: true,
    read: header,
  },
  env: {
    takes: 'NAME=VALUE',
    about: 'set this variable for the command; may be repeated',
    rerun: true,
    read: variable,
  },
  cwd: { takes: 'FOLDER', about: 'start the command in this folder', rerun: true, read: text },
  ca: { takes: 'FILE', about: 'trust the PEM certificates in this file', rerun: true, read: text },
  insecure: { about: 'accept any TLS certificate', rerun: true, read: on },
  transport: {
    takes: 'NAME',
    about: 'stdio, http, or sse for the older HTTP+SSE (default: http with a URL, else stdio)',
    rerun: true,
    read: text,
  },
  protocol: {
    takes: 'REVISION',
    about:
      'speak this revision of MCP, such as 2025-11-25, or all that the server has (default: auto)',
    rerun: true,
    read: text,
  },
  timeout: {
    takes: 'DURATION',
    about: 'wait this long for each step (default: 10s)',
    rerun: true,
    read: deadline,
  },
  'start-timeout': {
    takes: 'DURATION',
    about: "wait this long for the server's first answer (default: 60s)",
    rerun: true,
    read: deadline,
  },
  'stop-timeout': {
    takes: 'DURATION',
    about: 'wait this long after closing stdin, and again after SIGTERM (default: 250ms)',
    rerun: true,
    read: duration,
  },
  'max-message': {
    takes: 'SIZE',
    about: 'refuse a larger message from the server (default: 64MiB)',
    rerun: true,
    read: size,
  },
} satisfies Flags;

export function targetOf(
  flags: FlagValues<typeof targetFlags>,
  command: readonly string[],
): TargetOptions {
  return {
    command: command.length > 0 ? command : undefined,
    image: flags.image,
    url: flags.url,
    headers: flags.header,
    env: flags.env,
    cwd: flags.cwd,
    ca: flags.ca,
    insecure: flags.insecure,
    transport: flags.transport,
    protocol: flags.protocol,
    timeoutMs: flags.timeout,
    startTimeoutMs: flags['start-timeout'],
    stopTimeoutMs: flags['stop-timeout'],
    maxMessageBytes: flags['max-message'],
  };
}
