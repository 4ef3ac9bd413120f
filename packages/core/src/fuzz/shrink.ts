import { stringifyJson } from '../json/text.js';
import type { Caller } from './caller.js';
import type { Failure } from './failure.js';
import type { Input, Inputs } from './inputs.js';
import type { RuleId } from './rules.js';
import { simpler } from './simpler.js';

const MAX_CANDIDATES = 2000;
const MAX_CALLS = 300;
/** Each of these costs a restart, and a hang a wait too. */
const MAX_REPEATS: Partial<Record<RuleId, number>> = { 'fuzz/crash': 8, 'fuzz/hang': 4 };
const BRIEF_MS = 1000;

/** The failure as a fresh server shows it for this input alone, which is how a story meets it. */
export async function confirm(
  caller: Caller,
  tool: string,
  input: Input,
  rule: RuleId,
): Promise<Failure | undefined> {
  await caller.restart();
  const { failure } = await caller.call(tool, input, { linger: true });
  return failure?.rule === rule ? failure : undefined;
}

/** The simplest input that was found to fail in the same way. A valid input stays valid. */
export async function shrink(
  caller: Caller,
  tool: string,
  inputs: Inputs,
  first: Failure,
): Promise<Input> {
  const { rule } = first;
  const timeoutMs =
    rule === 'fuzz/hang' ? Math.min(BRIEF_MS, caller.server.target.timeoutMs) : undefined;
  const tried = new Set<string>();
  let calls = 0;
  let best = first.input;

  async function step(): Promise<Input | undefined> {
    for (const args of simpler(best.args)) {
      if (tried.size >= MAX_CANDIDATES || calls >= MAX_CALLS) return undefined;
      if (tried.size === tried.add(stringifyJson(args)).size) continue;
      const input = inputs.classify(args);
      if (!input || (input.breaks === undefined) !== (best.breaks === undefined)) continue;
      const { failure, answered } = await caller.call(tool, input, { timeoutMs });
      if (failure?.rule === rule && failure.cause === first.cause) return input;
      calls += answered ? 1 : MAX_CALLS / 4;
    }
    return undefined;
  }

  for (let repeats = MAX_REPEATS[rule] ?? MAX_CALLS; repeats > 0; repeats--) {
    const next = await step();
    if (!next) break;
    best = next;
  }
  return best;
}
