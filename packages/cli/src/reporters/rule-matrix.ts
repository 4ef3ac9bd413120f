import { escapeText, type RuleResult } from '@mcp-assay/core';
import type { Colours } from '../system/terminal.js';

interface Row extends Record<RuleResult['status'], number> {
  readonly server?: string;
  readonly revision: string;
}

const COLUMNS = [
  ['passed', 'passed', 'green'],
  ['failed', 'broken', 'bold'],
  ['blocked', 'blocked', 'yellow'],
  ['skipped', 'not checked', 'reset'],
] as const;

/** The tally of rules for each server and revision. */
export function ruleMatrix(results: readonly RuleResult[]): Row[] {
  const rows = new Map<string, Row>();
  for (const { server, revision, status } of results) {
    const key = JSON.stringify([server, revision]);
    const row = rows.get(key) ?? { server, revision, passed: 0, failed: 0, blocked: 0, skipped: 0 };
    row[status]++;
    rows.set(key, row);
  }
  return [...rows.values()];
}

export function drawRuleMatrix(rows: readonly Row[], colours: Colours): string {
  const nameOf = ({ server, revision }: Row): string =>
    server === undefined ? revision : `${escapeText(server)} ${revision}`;
  const width = Math.max(...rows.map((row) => nameOf(row).length));
  const head = [' '.repeat(width), ...COLUMNS.map(([, word]) => colours.dim(word))];
  const body = rows.map((row) => [
    nameOf(row).padEnd(width),
    ...COLUMNS.map(([status, word, paint]) =>
      colours[row[status] > 0 ? paint : 'dim'](String(row[status]).padStart(word.length)),
    ),
  ]);
  return [head, ...body].map((cells) => cells.join('  ')).join('\n');
}
