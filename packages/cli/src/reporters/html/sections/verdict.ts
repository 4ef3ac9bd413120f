import type { Outcome } from '../outcome.js';
import { markup, type Content } from '../view/markup.js';
import type { CaseStatus } from '../view/shown.js';
import { ruleCounts } from './rules.js';
import { drawCounts, type Count } from './section.js';

interface Verdict {
  readonly word: string;
  readonly tone: 'passed' | 'failed' | 'warning' | 'skipped';
  readonly explanation?: string;
}

export function verdictOf({ summary, errors, listing }: Outcome): Verdict {
  if (summary.interrupted) {
    const explanation = 'The run was stopped before its end, so the results are incomplete.';
    return { word: 'INTERRUPTED', tone: 'failed', explanation };
  }
  if (errors.length > 0) {
    const explanation = errors.some(({ blame }) => blame === 'server')
      ? 'A server could not be started or reached.'
      : 'The run ended with an error.';
    return { word: 'ERROR', tone: 'failed', explanation };
  }
  if (summary.ok) {
    const listed: Verdict = { word: 'LISTED', tone: 'skipped', explanation: 'Nothing was run.' };
    return listing ? listed : { word: 'PASS', tone: 'passed' };
  }
  const strict = summary.failed + summary.errors === 0 && summary.warnings > 0;
  return { word: 'FAIL', tone: 'failed', explanation: strict ? 'Warnings fail this run.' : '' };
}

/** Cases by status and findings by severity. Each tone is also a value of the status filter. */
export function statusCounts({ cases, summary }: Outcome): Count[] {
  const of = (status: CaseStatus): Count => {
    const amount = cases.filter((shown) => shown.status === status).length;
    return [status, amount, status.replace('-', ' ')];
  };
  const { errors, warnings, accepted = 0 } = summary;
  return [
    of('failed'),
    ['flaky', cases.filter(({ flaky }) => flaky).length, 'of them flaky'],
    of('passed'),
    of('skipped'),
    of('not-run'),
    ['error', errors, errors === 1 ? 'error' : 'errors'],
    ['warning', warnings, warnings === 1 ? 'warning' : 'warnings'],
    ['accepted', accepted, 'accepted'],
  ];
}

export function drawTotals(outcome: Outcome): Content {
  const { rules, shard } = outcome;
  const counts = drawCounts(statusCounts(outcome));
  const totals = counts.length > 0 ? counts : rules.length > 0 && 'No findings';
  return [
    totals && markup`<p class="totals">${totals}</p>`,
    shard && markup`<p>Only shard ${shard.index} of ${shard.total}</p>`,
    rules.length > 0 && markup`<p>Checks of rules: ${drawCounts(ruleCounts(rules))}</p>`,
  ];
}
