import type { RuleResult } from '@mcp-assay/core';
import type { Outcome } from '../outcome.js';
import { lineOf } from '../text.js';
import { drawLabels } from '../view/case.js';
import { counted, markup } from '../view/markup.js';
import { drawTable, groupBy, type Count, type Section } from './section.js';

/** A broken rule may have only warnings, so its colour claims no more. */
const LOOKS = {
  failed: { tone: 'warning', word: 'broken' },
  passed: { tone: 'passed', word: 'passed' },
  blocked: { tone: 'blocked', word: 'blocked' },
  skipped: { tone: 'skipped', word: 'not checked' },
} as const;

const placeOf = ({ server, revision }: RuleResult): string =>
  lineOf(server === undefined ? revision : `${server} ${revision}`);

export const ruleCounts = (rules: readonly RuleResult[]): Count[] =>
  Object.entries(LOOKS).map(([status, { tone, word }]) => [
    tone,
    rules.filter((rule) => rule.status === status).length,
    word,
  ]);

const traitsOf = (results: readonly RuleResult[]): string =>
  JSON.stringify({
    server: [...new Set(results.map(({ server }) => server && lineOf(server)))],
    revision: [...new Set(results.map(({ revision }) => revision))],
  });

export function uncheckedSection({ rules }: Outcome): Section | undefined {
  const unchecked = ['blocked', 'skipped'].flatMap((it) =>
    rules.filter(({ status }) => status === it),
  );
  if (unchecked.length === 0) return undefined;
  const places = new Set(rules.map(placeOf)).size;
  const why = ({ blockedBy, reason = '' }: RuleResult): string =>
    lineOf(blockedBy ? `blocked by ${blockedBy}` : reason);
  const rows = [...groupBy(unchecked, why)].map(([reason, group]) => {
    const own = [...new Set(group.map(placeOf))];
    const ids = [...new Set(group.map(({ id }) => id))];
    return markup`
      <details class="item">
        <summary>
          <span class="badge ${group[0]?.status}">${counted(ids.length, 'rule')}</span>
          <span class="title">${reason}${own.length < places && drawLabels(own)}</span>
        </summary>
        <p class="body code">${ids.join(', ')}</p>
      </details>`;
  });
  return { id: 'unchecked', title: 'Not checked', body: markup`<div class="card">${rows}</div>` };
}

/** Every rule, with a column for each server and revision. Broken ones come first. */
export function rulesSection({ rules }: Outcome): Section | undefined {
  if (rules.length === 0) return undefined;
  const places = [...new Set(rules.map(placeOf))].sort();
  const sorted = Object.keys(LOOKS).flatMap((it) => rules.filter(({ status }) => status === it));
  const rows = [...groupBy(sorted, ({ id }) => id)].map(([id, results]) => {
    const cells = places.map((place) => {
      const result = results.find((each) => placeOf(each) === place);
      const { tone, word } = result ? LOOKS[result.status] : { tone: 'skipped', word: '–' };
      return markup`<td><span class="toned ${tone}">${word}</span></td>`;
    });
    return markup`
      <tr data-traits="${traitsOf(results)}">
        <th scope="row"><p class="code">${id}</p> <p class="quiet">${results[0]?.about}</p></th>
        ${cells}
      </tr>`;
  });
  const body = drawTable(['Rule', ...places], rows);
  return { id: 'rules', title: 'Rules', total: rows.length, body };
}
