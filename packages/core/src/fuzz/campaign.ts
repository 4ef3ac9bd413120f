import { count } from '../diagnostic/describe.js';
import type { Caller } from './caller.js';
import type { Failure } from './failure.js';
import type { Input, Inputs } from './inputs.js';
import { confirm, shrink } from './shrink.js';

/** Of one rule in one tool. More are likely to be one fault whose message varies. */
const MAX_CAUSES = 3;
/** Calls without an answer, each of which costs a restart. */
const MAX_SILENCES = 5;

export interface Found extends Failure {
  /** Whether a fresh server fails on this input alone. */
  readonly confirmed: boolean;
}

/** The fuzzing of one tool. What it has found outlasts a server that cannot be reached again. */
export class Campaign {
  readonly found: Found[] = [];
  calls = 0;
  answered = 0;
  succeeded = 0;
  /** Why it did not get through its inputs. */
  cutShort: string | undefined;
  private readonly caller: Caller;
  private readonly tool: string;
  private readonly inputs: Inputs;
  private readonly seen: Failure[] = [];

  constructor(caller: Caller, tool: string, inputs: Inputs) {
    this.caller = caller;
    this.tool = tool;
    this.inputs = inputs;
  }

  async run(seed: number, runs: number): Promise<void> {
    let before: Input | undefined;
    for (const [input, isLast] of markingLast(this.inputs.all(seed, runs))) {
      const { failure, answered, succeeded, obstacle } = await this.caller.call(this.tool, input, {
        linger: isLast,
      });
      this.calls++;
      if (answered) this.answered++;
      if (succeeded && input.breaks === undefined) this.succeeded++;
      if (failure && this.isNew(failure)) await this.pursue(failure, before);
      const silences = this.calls - this.answered;
      if (!isLast && (failure?.rule === 'fuzz/hang' || silences === MAX_SILENCES)) {
        this.cutShort = `${count(silences, 'call')} of ${this.calls} got no answer (${obstacle})`;
        return;
      }
      before = input;
    }
  }

  private isNew({ rule, cause }: Failure): boolean {
    const kin = this.seen.filter((each) => each.rule === rule);
    return kin.length < MAX_CAUSES && !kin.some((each) => each.cause === cause);
  }

  private async pursue(failure: Failure, before: Input | undefined): Promise<void> {
    const { caller, tool, found } = this;
    const { rule, input } = failure;
    this.seen.push(failure);
    found.push({ ...failure, confirmed: false });
    const least = await shrink(caller, tool, this.inputs, failure);
    // What follows a reply is noticed only during the next call.
    for (const suspect of new Set([least, input, before ?? input])) {
      const again = await confirm(caller, tool, suspect, rule);
      if (!again) continue;
      found.pop();
      if (!found.some((each) => each.rule === rule && each.cause === again.cause))
        found.push({ ...again, confirmed: true });
      return;
    }
  }
}

function* markingLast(inputs: Iterable<Input>): Generator<[Input, boolean]> {
  let held: Input | undefined;
  for (const input of inputs) {
    if (held) yield [held, false];
    held = input;
  }
  if (held) yield [held, true];
}
