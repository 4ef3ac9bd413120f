import { count, listed } from '../diagnostic/describe.js';
import { nearest } from '../diagnostic/nearest.js';
import { isObject, valueAt, type JsonObject } from '../json/value.js';
import { exampleArguments, takesAddress } from '../schema/example.js';
import { catalogue, isNamed, type Named } from './catalogue.js';
import type { Asked, Exam } from './exam.js';
import { observation } from './observation.js';
import { Broken, NotChecked } from './rule.js';
import { callAll, type ToolCall } from './tool-round.js';

export type { ToolCall };

const MAX_CALLS = 50;
const MAX_READS = 25;
const MAX_GETS = 25;
const MAX_NAMES = 12;
/** Each costs a restart or a timeout, and more would say nothing new. */
const MAX_MISHAPS = 3;

/** Tools that share their name with one that may write, which a call could reach instead. */
const doubtful = new WeakSet<JsonObject>();

const isReadOnly = (tool: JsonObject): boolean =>
  valueAt(tool, 'annotations', 'readOnlyHint') === true && !doubtful.has(tool);

const isAllowed = ({ examinee }: Exam, { name }: JsonObject): boolean =>
  examinee.parts.call.some((allowed) => allowed === '*' || allowed === name);

/** Whether the user has named a tool, or it is read-only and would not be sent to another host. */
export function mayCall(exam: Exam, tool: JsonObject): boolean {
  if (!isNamed(tool)) return false;
  return isAllowed(exam, tool) || (isReadOnly(tool) && !takesAddress(tool.inputSchema));
}

export function namesOf(tools: readonly Named[]): string {
  const names = tools.slice(0, MAX_NAMES).map(({ name }) => name);
  return listed(tools.length > MAX_NAMES ? [...names, `${tools.length - MAX_NAMES} more`] : names);
}

/** The listed tools for which `mayCall` holds. Says which were left alone. */
export const callableTools = observation('smoke/call-tools', async (exam): Promise<Named[]> => {
  const declared = (await exam.client()).declares('tools') !== undefined;
  const tools = declared ? (await catalogue(exam, 'tools')).filter(isNamed) : [];
  const names = tools.map(({ name }) => name);
  for (const name of exam.examinee.parts.call) {
    if (name === '*' || names.includes(name)) continue;
    const close = nearest(name, names);
    const hint = close === undefined ? '' : `: did you mean ${close}?`;
    exam.note(`--call names ${name}, but the server has no such tool${hint}`);
  }
  if (!declared) exam.skip('the server does not declare tools');

  const writers = new Set(tools.filter((tool) => !isReadOnly(tool)).map(({ name }) => name));
  for (const tool of tools) if (writers.has(tool.name)) doubtful.add(tool);
  const callable = new Set(tools.filter((tool) => mayCall(exam, tool)));
  const spared = tools.filter((tool) => !callable.has(tool));
  const reasons = [
    { why: 'not marked as read-only', those: spared.filter((tool) => !isReadOnly(tool)) },
    { why: 'given a URL or a host', those: spared.filter(isReadOnly) },
  ].flatMap(({ why, those }) => (those.length > 0 ? `${namesOf(those)} (${why})` : []));
  if (spared.length > 0) {
    const which = `${count(spared.length, 'tool')} alone: ${reasons.join('; ')}`;
    exam.note(`left ${which}; allow one with --call NAME, or all with --call '*'`);
  }
  return [...callable];
});

/** Arguments that are known to fit a tool's `inputSchema`. */
export const argumentsFor = exampleArguments;

/** One call of each tool that may be called. Those that got no response are left out. */
export const toolCalls = observation('smoke/call-tools', async (exam): Promise<ToolCall[]> => {
  const { call } = exam.examinee.parts;
  const all = await callableTools(exam);
  const asked = all.filter(({ name }) => call.includes(name));
  const others = all.filter(({ name }) => !call.includes(name));
  const tools = [...asked, ...bounded(exam, others, MAX_CALLS, 'called', 'tools')];
  const unfit = tools.filter(({ inputSchema }) => !argumentsFor(inputSchema));
  if (unfit.length > 0)
    exam.note(`did not call ${namesOf(unfit)}: found no arguments that fit the inputSchema`);
  return callAll(
    exam,
    tools.flatMap((tool) => {
      const args = argumentsFor(tool.inputSchema);
      return args ? { tool, args } : [];
    }),
  );
});

export interface ResourceRead {
  readonly resource: JsonObject;
  readonly asked: Asked;
}

export const resourceReads = observation(
  'smoke/read-resources',
  async (exam): Promise<ResourceRead[]> => {
    const all = (await catalogue(exam, 'resources')).filter(({ uri }) => typeof uri === 'string');
    return oneByOne(
      exam,
      bounded(exam, all, MAX_READS, 'read', 'resources'),
      async (own, resource) => ({
        resource,
        asked: await own.ask('resources/read', { uri: resource.uri ?? '' }, ASKS_FOR_INPUT),
      }),
    );
  },
);

export interface PromptGet {
  readonly prompt: Named;
  readonly args: JsonObject;
  readonly asked: Asked;
}

export const promptGets = observation('smoke/get-prompts', async (exam): Promise<PromptGet[]> => {
  const all = (await catalogue(exam, 'prompts')).filter(isNamed);
  return oneByOne(exam, bounded(exam, all, MAX_GETS, 'got', 'prompts'), async (own, prompt) => {
    const args = promptArguments(prompt);
    const params = { name: prompt.name, arguments: args };
    return { prompt, args, asked: await own.ask('prompts/get', params, ASKS_FOR_INPUT) };
  });
});

export const ASKS_FOR_INPUT = { tolerate: ['unanswered-question', 'endless-input'] };

function promptArguments(prompt: JsonObject): JsonObject {
  const declared = Array.isArray(prompt.arguments) ? prompt.arguments.filter(isObject) : [];
  const required = declared.filter(isNamed).filter((each) => each.required === true);
  if (required.length === 0) return {};
  return exampleArguments({ required: required.map(({ name }) => name) }) ?? {};
}

/** At most `limit` items, spread over the whole list, since neighbours tend to share their code. */
function bounded<T>(exam: Exam, all: T[], limit: number, did: string, noun: string): T[] {
  if (all.length <= limit) return all;
  exam.note(`${did} only ${limit} of ${all.length} ${noun}`);
  const picks = Array.from({ length: limit }, (_, nth) => (nth * (all.length - 1)) / (limit - 1));
  return picks.flatMap((index) => all[Math.round(index)] ?? []);
}

/** Goes on with the next item after a crash or a hang. */
async function oneByOne<T, R>(
  exam: Exam,
  items: readonly T[],
  work: (exam: Exam, item: T) => Promise<R>,
): Promise<R[]> {
  const done: R[] = [];
  const mishaps: Error[] = [];
  for (const item of items) {
    try {
      done.push(await exam.onBehalfOf(exam.ruleId, (own) => work(own, item)));
    } catch (error) {
      if (!(error instanceof Broken || error instanceof NotChecked)) throw error;
      if (mishaps.push(error) === MAX_MISHAPS) break;
    }
  }
  const [first] = mishaps;
  if (first && done.length === 0) throw first;
  if (first) exam.note(`${exam.ruleId} has answers for only ${done.length} of ${items.length}`);
  return done;
}
