import type { Coverage, Finding, RuleResult, Shard } from '@mcp-assay/core';
import { Matrix } from '../matrix.js';
import type { Reporter } from '../reporter.js';
import { Casebook } from './casebook.js';
import { writeDocument } from './document.js';
import type { Outcome } from './outcome.js';

export const htmlReporter: Reporter = ({ out, ...occasion }) => {
  const casebook = new Casebook(occasion.rerun);
  const matrix = new Matrix();
  const errors: Outcome['errors'][number][] = [];
  const findings: Finding[] = [];
  const rules: RuleResult[] = [];
  const notes: string[] = [];
  let coverage: Coverage | undefined;
  let shard: Shard | undefined;

  return (event) => {
    switch (event.type) {
      case 'plan':
        return casebook.plan(event.cases);
      case 'wire':
        return casebook.hear(event.entry, event.case);
      case 'case-end':
        matrix.add(event.case);
        return casebook.end(event.case);
      case 'rule':
        return void rules.push(event.rule);
      case 'finding':
        return void findings.push(event.finding);
      case 'note':
        return void notes.push(event.message);
      case 'kept':
        return void notes.push(`a sandbox was kept in ${event.path}`);
      case 'coverage':
        return void ({ coverage } = event);
      case 'shard':
        return void ({ shard } = event);
      case 'error':
        for (const problem of event.problems) errors.push({ blame: event.blame, problem });
        return;
      case 'end': {
        const cases = casebook.close();
        const heard = { summary: event.summary, errors, findings, rules, matrix, coverage, notes };
        const [outside, cuts] = [casebook.outside.show(), casebook.cuts()];
        writeDocument({ ...occasion, ...heard, shard, cases, outside, cuts }, (text) =>
          out.write(text),
        );
      }
    }
  };
};
