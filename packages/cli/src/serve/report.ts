import type { CaseResult, Finding, JobEvent, Problem, RuleResult, Summary } from '@mcp-assay/core';
import { z } from 'zod';

export interface Progress {
  readonly progress: number;
  readonly total?: number;
  readonly message: string;
}

export const problemSchema = z.looseObject({ code: z.string(), message: z.string() });

/** What every tool's reply has. */
export const replyShape = {
  ok: z.boolean().describe('Whether the job was done and nothing failed'),
  errors: z.array(problemSchema).describe('Why the job could not be done'),
  findings: z
    .array(problemSchema.extend({ severity: z.enum(['error', 'warning']) }))
    .describe('Broken rules, errors first; the code names the rule'),
  notes: z.array(z.string()),
  cut: z.array(z.string()).describe('What was left out to keep the reply short'),
};

export interface Reply {
  readonly ok: boolean;
  readonly errors: readonly Problem[];
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
}

export interface Report {
  readonly reply: Reply;
  readonly summary: Summary;
  readonly cases: readonly CaseResult[];
  readonly rules: readonly RuleResult[];
}

/** Follows a job to its end, by when its servers have ended. */
export async function follow(
  job: AsyncIterable<JobEvent>,
  tell: (progress: Progress) => void,
): Promise<Report> {
  const cases: CaseResult[] = [];
  const rules: RuleResult[] = [];
  const findings: Finding[] = [];
  const errors: Problem[] = [];
  const notes: string[] = [];
  let total: number | undefined;
  let progress = 0;
  let summary: Summary | undefined;
  for await (const event of job) {
    if (event.type === 'plan') total = event.cases.length;
    else if (event.type === 'case-start')
      tell({ progress: progress++, total, message: event.case.name.slice(0, 200) });
    else if (event.type === 'rule-start') tell({ progress: progress++, message: event.id });
    else if (event.type === 'case-end') cases.push(event.case);
    else if (event.type === 'rule') rules.push(event.rule);
    else if (event.type === 'finding') findings.push(event.finding);
    else if (event.type === 'note') notes.push(event.message);
    else if (event.type === 'kept') notes.push(`the sandbox is kept in ${event.path}`);
    else if (event.type === 'error') errors.push(...event.problems);
    else if (event.type === 'end') summary = event.summary;
  }
  if (!summary) throw new Error('the job ended without a verdict');
  if (summary.interrupted) errors.push({ code: 'interrupted', message: 'the job was ended early' });
  findings.sort((a, b) => a.severity.localeCompare(b.severity));
  return { reply: { ok: summary.ok, errors, findings, notes }, summary, cases, rules };
}
