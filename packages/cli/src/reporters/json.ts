import { escapeText, type CaseInfo, type CaseResult, type RuleResult } from '@mcp-assay/core';
import { Matrix } from './matrix.js';
import type { Reporter } from './reporter.js';
import { ruleMatrix } from './rule-matrix.js';

export const jsonReporter: Reporter = ({ out, listing, examining, rerun, recheck }) => {
  let planned: readonly CaseInfo[] = [];
  const cases: CaseResult[] = [];
  const findings: object[] = [];
  const rules: RuleResult[] = [];
  const errors: object[] = [];
  const notes: string[] = [];
  const kept: object[] = [];
  let coverage: object | undefined;
  let shard: object | undefined;
  const matrix = new Matrix();

  // JSON leaves some characters raw that a terminal obeys; escaping them changes no value.
  const json = (value: unknown): string => escapeText(JSON.stringify(value));
  /** An item to a line, so that no string has to hold a big run's whole report. */
  const writeList = <Item>(key: string, items: readonly Item[], shape?: (item: Item) => object) => {
    out.write(`,\n  "${key}": [`);
    items.forEach((item, at) => out.write(`${at ? ',' : ''}\n    ${json(shape?.(item) ?? item)}`));
    out.write(items.length > 0 ? '\n  ]' : ']');
  };
  const shapeCase = (result: CaseResult): object => {
    const { name, file, line, status, verdict, problems, reason, tags, ms } = result;
    const { server, protocol, revision, note, place, runs, flaky } = result;
    const again = status === 'failed' ? rerun?.(result) : undefined;
    const time = Math.round(ms * 10) / 10;
    return {
      name,
      file,
      line,
      server,
      protocol,
      revision,
      status,
      verdict,
      note,
      problems,
      reason,
      tags,
      place,
      runs,
      flaky,
      ms: time,
      rerun: again,
    };
  };

  return (event) => {
    if (event.type === 'case-end') matrix.add(event.case);
    if (event.type === 'plan') planned = event.cases;
    else if (event.type === 'case-end') cases.push(event.case);
    else if (event.type === 'rule') rules.push(event.rule);
    else if (event.type === 'coverage') ({ coverage } = event);
    else if (event.type === 'shard') ({ shard } = event);
    else if (event.type === 'note') notes.push(event.message);
    else if (event.type === 'kept') kept.push({ path: event.path, server: event.server });
    else if (event.type === 'finding') {
      const { code, severity, message, spec, ...rest } = event.finding;
      findings.push({
        rule: code,
        severity,
        message,
        spec,
        ...rest,
        rerun: recheck?.(event.finding),
      });
    } else if (event.type === 'error') {
      for (const problem of event.problems) errors.push({ ...problem, blame: event.blame });
    } else if (event.type === 'end') {
      const { ok, ms, ...counts } = event.summary;
      const summary = json({ ...counts, ms: Math.round(ms) });
      out.write(`{\n  "version": 1,\n  "ok": ${ok},\n  "summary": ${summary}`);
      if (shard) out.write(`,\n  "shard": ${json(shard)}`);
      cases.sort((a, b) => a.index - b.index);
      writeList('cases', cases, shapeCase);
      if (listing) writeList('listed', planned, ({ index, ...info }) => info);
      writeList('findings', findings);
      if (examining) writeList('rules', rules);
      writeList('errors', errors);
      writeList('notes', notes);
      writeList('kept', kept);
      if (!matrix.isEmpty) writeList('matrix', matrix.cells());
      else if (ruleMatrix(rules).length > 1) writeList('matrix', ruleMatrix(rules));
      if (coverage) out.write(`,\n  "coverage": ${json(coverage)}`);
      out.write('\n}\n');
    }
  };
};
