import type { Outcome } from '../outcome.js';
import { lineOf } from '../text.js';
import { figure, markup, type Content } from '../view/markup.js';
import { statusCounts } from './verdict.js';

/** A choice is offered only if it would leave something out. */
function drawChoice(name: string, values: readonly (string | undefined)[], least = 2): Content {
  const options = [...new Set(values)].filter((value) => value !== undefined).sort();
  return (
    options.length >= least &&
    markup`
      <select name="${name}" aria-label="${name}">
        <option value="">Any ${name}</option>
        ${options.map((value) => markup`<option value="${value}">${value}</option>`)}
      </select>`
  );
}

export function drawFilters(outcome: Outcome): Content {
  const { cases, findings, rules } = outcome;
  if (cases.length + findings.length + rules.length === 0) return false;
  const statuses = statusCounts(outcome)
    .filter(([, amount]) => amount > 0)
    .map(
      ([status, amount, word]) => markup`
        <label class="${status}">
          <input type="radio" name="status" value="${status}">
          <b class="toned">${figure(amount)}</b> ${word}
        </label>`,
    );
  const servers = [...findings, ...rules].map(({ server }) => server && lineOf(server));
  return markup`
    <form class="needs-script" role="search" autocomplete="off">
      <fieldset aria-label="status"${statuses.length === 0 && ' hidden'}>
        <label><input type="radio" name="status" value="" checked>All</label>${statuses}
      </fieldset>
      <input type="search" name="text" aria-label="text" placeholder="Filter by text (press /)">
      ${drawChoice('server', [...cases.map(({ server }) => server), ...servers])}
      ${drawChoice(
        'revision',
        [...cases, ...rules].map(({ revision }) => revision),
      )}
      ${drawChoice(
        'tag',
        cases.flatMap(({ tags }) => tags ?? []),
        1,
      )}
      ${drawChoice(
        'verdict',
        cases.map(({ verdict }) => verdict),
        1,
      )}
    </form>`;
}
