import type {
  CaseInfo,
  CaseResult,
  Coverage,
  Finding,
  JobEvent,
  Problem,
  RuleResult,
  Summary,
} from '@mcp-assay/core';

/** All that a job has told, for the formats that are written at its end. */
export interface Results {
  readonly summary: Summary;
  /** In file order. A case that was planned and never ended is skipped. */
  readonly cases: readonly CaseResult[];
  readonly rules: readonly RuleResult[];
  readonly findings: readonly Finding[];
  readonly errors: readonly Problem[];
  readonly notes: readonly string[];
  readonly coverage?: Coverage;
}

export function atEnd(write: (results: Results) => void): (event: JobEvent) => void {
  const cases = new Map<number, CaseResult>();
  const rules: RuleResult[] = [];
  const findings: Finding[] = [];
  const errors: Problem[] = [];
  const notes: string[] = [];
  let planned: readonly CaseInfo[] = [];
  let coverage: Coverage | undefined;

  return (event) => {
    if (event.type === 'plan') planned = event.cases;
    else if (event.type === 'case-end') cases.set(event.case.index, event.case);
    else if (event.type === 'rule') rules.push(event.rule);
    else if (event.type === 'finding') findings.push(event.finding);
    else if (event.type === 'error') for (const problem of event.problems) errors.push(problem);
    else if (event.type === 'note') notes.push(event.message);
    else if (event.type === 'coverage') ({ coverage } = event);
    else if (event.type === 'end') {
      const unrun = planned.filter(({ index }) => !cases.has(index)).map(notRun);
      const all = [...cases.values(), ...unrun].sort((a, b) => a.index - b.index);
      write({ summary: event.summary, cases: all, rules, findings, errors, notes, coverage });
    }
  };
}

function notRun(info: CaseInfo): CaseResult {
  return { ...info, status: 'skipped', reason: 'not run', verdict: null, problems: [], ms: 0 };
}
