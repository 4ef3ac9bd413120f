import type {
  Blame,
  CaseResult,
  Coverage,
  Finding,
  Problem,
  RuleResult,
  Shard,
  Summary,
} from '@mcp-assay/core';

/** What the JSON reporter writes. */
export interface SavedReport {
  readonly ok: boolean;
  readonly summary: Omit<Summary, 'ok'>;
  readonly shard?: Shard;
  readonly cases: readonly (Omit<CaseResult, 'index'> & { readonly rerun?: string })[];
  readonly findings: readonly (Omit<Finding, 'code'> & { rule: string; rerun?: string })[];
  readonly rules?: readonly RuleResult[];
  readonly errors: readonly (Problem & { readonly blame: Blame })[];
  readonly notes: readonly string[];
  readonly kept: readonly { readonly path: string; readonly server?: string }[];
  readonly coverage?: Coverage;
}

/** Gives the path below a value at which it is wrong, if it is. */
type Form = (value: unknown) => string | undefined;

const where =
  (holds: (value: unknown) => boolean): Form =>
  (value) =>
    holds(value) ? undefined : '';
const text = where((value) => typeof value === 'string');
const flag = where((value) => typeof value === 'boolean');
const whole = where((value) => Number.isSafeInteger(value) && (value as number) >= 0);
const time = where((value) => Number.isFinite(value) && (value as number) >= 0);
const oneOf = (...words: unknown[]): Form => where((value) => words.includes(value));
const maybe =
  (form: Form): Form =>
  (value) =>
    value === undefined ? undefined : form(value);
const texts = (...keys: string[]): Record<string, Form> =>
  Object.fromEntries(keys.map((key) => [key, maybe(text)]));

const list =
  (form: Form): Form =>
  (value) => {
    if (!Array.isArray(value)) return '';
    const at = value.findIndex((item) => form(item) !== undefined);
    return at === -1 ? undefined : `[${at}]${form(value[at])}`;
  };

const map =
  (fields: Record<string, Form>): Form =>
  (value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return '';
    for (const [key, form] of Object.entries(fields)) {
      const below = form((value as Record<string, unknown>)[key]);
      if (below !== undefined) return `.${key}${below}`;
    }
    return undefined;
  };

const remark = {
  message: text,
  position: maybe(map({ file: text, line: whole, column: whole, ...texts('source') })),
  ...texts('path', 'expected', 'actual', 'sent', 'hint', 'stderr'),
};
const parameter = map({
  name: text,
  reached: flag,
  values: list(map({ value: text, reached: flag })),
});
const offers = list(
  map({ name: text, reached: flag, parameters: list(parameter), errorReached: maybe(flag) }),
);

export const reportForm = map({
  ok: flag,
  summary: map({
    passed: whole,
    failed: whole,
    skipped: whole,
    errors: whole,
    warnings: whole,
    interrupted: flag,
    ms: time,
  }),
  shard: maybe(map({ index: whole, total: whole, suite: text, cases: whole })),
  cases: list(
    map({
      name: text,
      file: text,
      line: whole,
      status: oneOf('passed', 'failed', 'skipped'),
      verdict: where((value) => value === null || typeof value === 'string'),
      problems: list(map({ code: text, ...remark })),
      tags: list(text),
      place: maybe(whole),
      runs: maybe(map({ passed: whole, failed: whole })),
      flaky: maybe(flag),
      ms: time,
      ...texts('server', 'protocol', 'revision', 'note', 'reason', 'rerun'),
    }),
  ),
  findings: list(
    map({
      rule: text,
      severity: oneOf('error', 'warning'),
      ...remark,
      subjects: maybe(list(text)),
      revisions: maybe(list(text)),
      accepted: maybe(flag),
      exchange: maybe(list(map({ kind: text, text }))),
      ...texts('spec', 'cause', 'server', 'reason', 'rerun'),
    }),
  ),
  rules: maybe(
    list(
      map({
        id: text,
        about: text,
        status: oneOf('passed', 'failed', 'blocked', 'skipped'),
        revision: text,
        ...texts('reason', 'blockedBy', 'server'),
      }),
    ),
  ),
  errors: list(map({ code: text, blame: oneOf('input', 'server'), ...remark })),
  notes: list(text),
  kept: list(map({ path: text, ...texts('server') })),
  coverage: maybe(
    map({
      servers: list(
        map({
          tools: offers,
          resources: offers,
          templates: offers,
          prompts: offers,
          ...texts('server', 'unlisted'),
        }),
      ),
    }),
  ),
});
