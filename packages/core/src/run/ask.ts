import type { Client } from '../client/client.js';
import { negotiate, Unsupported } from '../client/negotiate.js';
import { listAll } from '../client/pages.js';
import { Server } from '../client/server.js';
import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import type { Secrets } from '../job/secrets.js';
import { isObject, type Json, type JsonObject } from '../json/value.js';
import type { Catalogue } from '../protocol/features.js';

export interface AskOptions extends JobOptions {
  readonly question:
    | { readonly list: Catalogue }
    | { readonly call: string; readonly with?: Readonly<Record<string, unknown>> };
  /**
   * Hears `revision` and one of `items`, `result` and `error`. Secrets are taken out, and an integer
   * beyond 2^53 is a string of its digits.
   */
  readonly onAnswer: (answer: Record<string, unknown>) => void;
}

/** Starts or reaches one server, asks it one thing, and ends it. */
export function ask(options: AskOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => {
    const [spec] = (await resolveServers(options, job)) as [ServerSpec];
    const site = await Site.open(spec, job);
    const server = new Server(site.target, {
      signal: job.signal,
      trace: site.trace,
      fault: (finding, cause) => job.find(finding, cause),
    });
    try {
      const client = await negotiate(server, site.target.protocol, { questions: [] });
      if (client instanceof Unsupported) throw client.toError();
      const answer = { revision: client.revision, ...(await put(options, client)) };
      job.secrets.refresh();
      options.onAnswer(redacted(answer, job.secrets) as JsonObject);
    } finally {
      await server.dispose();
      await site.close({ failed: false });
    }
  });
}

async function put({ question }: AskOptions, client: Client): Promise<JsonObject> {
  if ('list' in question) {
    const { items, last, problem } = await listAll(client, question.list);
    return items ? { items } : answerIn(last.response, problem ?? last.problem);
  }
  const params = { name: question.call, arguments: (question.with ?? {}) as JsonObject };
  const { response, problem } = await client.request('tools/call', params);
  return answerIn(response, problem);
}

function answerIn(response: JsonObject | undefined, problem: Problem | undefined): JsonObject {
  if (problem) throw new AssayError('server', problem);
  const { result = null, error } = response ?? {};
  return error === undefined ? { result } : { error };
}

function redacted(value: Json, secrets: Secrets): Json {
  if (Array.isArray(value)) return value.map((item) => redacted(item, secrets));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, part]) => [secrets.redact(key), redacted(part, secrets)]),
    );
  }
  if (value === null || typeof value === 'boolean') return value;
  const shown = secrets.redact(String(value));
  return typeof value === 'number' && shown === String(value) ? value : shown;
}
