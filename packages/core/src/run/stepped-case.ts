import type { Answers } from '../client/answers.js';
import type { Target } from '../client/target.js';
import { count, describeDuration } from '../diagnostic/describe.js';
import { AssayError } from '../diagnostic/problem.js';
import type { Job } from '../job/job.js';
import type { TreeMap } from '../json/tagged.js';
import { mapLeaves } from '../json/text.js';
import type { Json, JsonObject } from '../json/value.js';
import { answerForm, answersOf } from '../story/answer.js';
import type { SteppedCase } from '../story/case.js';
import { STEP_FIELDS, type Step } from '../story/step.js';
import type { Done, Scene } from '../story/steps/kind.js';
import { pause } from '../time/wait.js';
import { readFields, type RecordOf } from '../yaml/form.js';
import { Reading } from '../yaml/reading.js';
import { usesIn } from '../yaml/template.js';
import type { Failure } from './failure.js';
import { judge, savedValue, type Expectation } from './judge.js';
import { Stage, type StageParts } from './stage.js';
import { Unfilled, type Variables } from './variables.js';
import { reachVerdict, type Reached } from './verdict.js';

const RETRY_PAUSE_MS = 100;

export interface SteppedParts extends Omit<StageParts, 'rootsOf'> {
  readonly job: Job;
  readonly variables: Variables;
  /** The names of saved values that are secret. */
  readonly secrets: readonly string[];
}

/** A step with its variables filled in. */
interface Filled {
  readonly action: unknown;
  readonly fields: RecordOf<typeof STEP_FIELDS>;
  readonly expectation?: Expectation;
}

/** Plays one case of the step form. */
export class SteppedPlay {
  readonly stage: Stage;
  private readonly parts: SteppedParts;
  private readonly case: SteppedCase;
  private readonly target: Target;
  private readonly seen = new Map<Step, JsonObject>();
  private readonly spokenTo = new Set<string>();
  private readonly mourned = new Set<unknown>();

  constructor(parts: SteppedParts) {
    this.parts = parts;
    this.case = parts.case;
    this.target = parts.pool.server.target;
    this.stage = new Stage({ ...parts, rootsOf: (step) => this.rootsOf(step) });
  }

  /** Gets the server ready. Gives the reason if the case cannot run on it. */
  async open(): Promise<string | undefined> {
    // The roots may need the row. What cannot be filled in yet fails when the case is played.
    await this.guard(() => this.fillRow(false));
    return this.stage.open();
  }

  async play(): Promise<Reached> {
    const { steps, verdicts, finally: last } = this.case.body;
    const { variables, job } = this.parts;
    const failures = await this.guard(() => this.fillRow(true));
    for (const step of steps) {
      if (failures.length === 0)
        failures.push(...(await this.guard(() => this.perform(step), step)));
      if (failures.length > 0) for (const { name } of step.saves) variables.forget(name);
    }
    let reached: Reached | undefined;
    if (verdicts && failures.length === 0) {
      failures.push(
        ...(await this.guard(
          async () => (reached = await reachVerdict(verdicts, this.seen, variables)).failures,
        )),
      );
    }
    for (const step of last) {
      if (job.signal.aborted) break;
      const more = await this.guard(() => this.perform(step), step);
      // There is nothing to tidy up where a failed step never saved what this one is about.
      failures.push(...more.filter(({ code }) => code !== 'no-value' || failures.length === 0));
    }
    this.stage.close();
    return { ...reached, failures };
  }

  private async guard(work: () => Promise<Failure[]>, step?: Step): Promise<Failure[]> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Unfilled) return [error.failure];
      if (!(error instanceof AssayError) || !step) throw error;
      return error.problems.map((problem) => ({ ...problem, at: [...step.path, step.kind.key] }));
    }
  }

  private async fillRow(mayConnect: boolean): Promise<Failure[]> {
    const { row } = this.case.body;
    if (!row) return [];
    const { variables } = this.parts;
    const values = await variables.fill(
      row.values,
      usesIn(row.values, row.path),
      mayConnect ? () => this.sessionId('') : undefined,
    );
    for (const [name, value] of Object.entries(values as JsonObject)) variables.set(name, value);
    return [];
  }

  private async sessionId(client: string): Promise<string | undefined> {
    return (await this.stage.client(client)).connection.session?.id;
  }

  private async rootsOf({ written: { answer = null } }: Step): Promise<JsonObject | undefined> {
    try {
      const { roots = null } = answer as TreeMap;
      const read = new Reading(() => {}).read(
        answerForm,
        await this.parts.variables.fill({ roots }),
        [],
      );
      return read && answersOf(read, this.target.cwd).roots?.[0];
    } catch (error) {
      if (error instanceof Unfilled) return undefined;
      throw error;
    }
  }

  private async perform(step: Step): Promise<Failure[]> {
    const { job, variables } = this.parts;
    const failures: Failure[] = [];
    const reading = new Reading((at, problem, part) => failures.push({ ...problem, at, part }));
    const { kind, path, uses, written } = step;
    const map = (await variables.fill(written, uses, () => this.sessionId(step.client))) as TreeMap;
    const action = reading.read(kind.form, map[kind.key], [...path, kind.key]);
    const fields = readFields(STEP_FIELDS, map, path, reading);
    const tree = fields?.expect;
    const expectation =
      tree === undefined
        ? undefined
        : { tree, expected: reading.expected([...path, 'expect'], tree) };
    if (failures.length > 0 || !fields) return failures;

    // The wire that carries a secret must not be shown before the secret is known.
    const release = step.saves.some(({ name }) => this.parts.secrets.includes(name))
      ? job.hold()
      : undefined;
    try {
      return await this.persist(step, { action, fields, expectation });
    } finally {
      release?.();
    }
  }

  /** Tries a step until it passes, or its `retry` is over. */
  private async persist(step: Step, filled: Filled): Promise<Failure[]> {
    const { signal } = this.parts.job;
    const { retry } = filled.fields;
    const deadline = performance.now() + (retry?.for ?? 0);
    for (let tries = 1; ; tries++) {
      const done = await this.attempt(step, filled);
      const crash = this.crash(step, done);
      if (crash) return [crash];
      const verdict = (): Failure[] => judge(step, done, filled.expectation);
      let failures = verdict();
      const lacksNotifications =
        failures.length > 0 && failures.every(({ path }) => path?.startsWith('notifications'));
      if (done.linger && (lacksNotifications || (step.as !== undefined && !filled.expectation))) {
        await done.linger(() => lacksNotifications && verdict().length === 0);
        failures = verdict();
      }
      this.guardSaved(step, done.outcome);
      if (failures.length === 0) {
        for (const save of step.saves)
          this.parts.variables.save(save.name, savedValue(save, done.outcome) as Json);
        if (step.as !== undefined) this.seen.set(step, done.outcome);
        return [];
      }
      if (!retry || done.trouble?.fatal || signal.aborted) return failures;
      if (performance.now() >= deadline) {
        const effort = ` (after ${count(tries, 'try', 'tries')} in ${describeDuration(retry.for)})`;
        return failures.map((failure) => ({ ...failure, message: failure.message + effort }));
      }
      await pause(Math.min(retry.every ?? RETRY_PAUSE_MS, deadline - performance.now()), signal);
    }
  }

  private async attempt(step: Step, filled: Filled): Promise<Done> {
    const { stage } = this;
    const scene = this.sceneFor(step, filled);
    const isFirst = Boolean(step.demands.client) && !this.spokenTo.has(step.client);
    if (step.demands.client) this.spokenTo.add(step.client);
    const [roots] = scene.options.answers?.roots ?? [];
    if (roots) await (await scene.client()).offerRoots(roots);
    // Connecting is not part of the step's time.
    if (step.demands.client) await scene.client();

    const began = performance.now();
    const done = await step.kind.perform(filled.action, scene);
    if (isFirst && !stage.hasActed && (await stage.dropStaleSession(step.client)))
      return this.attempt(step, filled);
    stage.hasActed ||= !step.kind.onlyLooks;
    Object.assign(done.outcome, {
      failed: done.trouble !== undefined,
      ms: Math.round(performance.now() - began),
    });
    return done;
  }

  /** A crash fails the step that it hit, whatever that expects. */
  private crash({ path, kind }: Step, { did }: Done): Failure | undefined {
    const broken = [...this.stage.used].filter(
      (connection) => connection.breakdown && !this.mourned.has(connection),
    );
    for (const connection of broken) this.mourned.add(connection);
    const problem = broken[0]?.breakdown;
    return problem && { ...problem, sent: did, at: [...path, kind.key] };
  }

  private guardSaved({ saves }: Step, outcome: JsonObject): void {
    const { job, secrets } = this.parts;
    for (const save of saves.filter(({ name }) => secrets.includes(name))) {
      mapLeaves(savedValue(save, outcome) ?? null, (leaf) => {
        if (leaf !== null && typeof leaf !== 'boolean') job.secrets.add(String(leaf));
        return leaf;
      });
    }
  }

  private sceneFor({ client, wanted }: Step, { fields }: Filled): Scene {
    const { stage, target } = this;
    const { signal, secrets } = this.parts.job;
    const answers: Answers | undefined = fields.answer && answersOf(fields.answer, target.cwd);
    return {
      target,
      signal,
      params: fields.with ?? undefined,
      options: { timeoutMs: fields.timeout ?? target.timeoutMs, cancel: fields.cancel, answers },
      wants: (field) => wanted.has(field),
      client: () => stage.client(client),
      line: () => stage.line(client),
      restart: () => stage.restart(),
      horizon: (source) => stage.horizon(source),
      consume: (tree, mark) => stage.consume(tree, mark),
      sessionEnded: (id) => stage.sessionEnded(id),
      guardHeader: (name, value) => secrets.addHeader(name, value),
    };
  }
}
