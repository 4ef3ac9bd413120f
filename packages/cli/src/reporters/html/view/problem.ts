import { markup, type Content, type Markup } from './markup.js';
import type { ShownProblem } from './shown.js';

const PROSE = new Set(['hint', 'fix', 'spec', 'accepted']);

export function drawRows(rows: readonly (readonly [string, Content])[]): Content {
  const drawn = rows.map(
    ([label, text]) =>
      markup`<dt>${label}</dt><dd class="${label} ${!PROSE.has(label) && 'code'}">${text}</dd>`,
  );
  return rows.length > 0 && markup`<dl>${drawn}</dl>`;
}

export function drawExcerpt({ message, excerpt }: ShownProblem): Markup {
  if (!excerpt) return markup`<p class="message">${message}</p>`;
  return markup`
    <div class="excerpt code" tabindex="0" role="group" aria-label="The line with the problem">
      <pre>${excerpt[0]}</pre>
      <div><pre>${excerpt[1]}<b>^ </b></pre><b>${message}</b></div>
    </div>`;
}

export function drawProblem(problem: ShownProblem, rerun?: string): Markup {
  const rows = rerun ? [...problem.rows, ['rerun', rerun] as const] : problem.rows;
  return markup`<div class="problem">${drawExcerpt(problem)}${drawRows(rows)}</div>`;
}
