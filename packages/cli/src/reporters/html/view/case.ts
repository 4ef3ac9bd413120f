import { duration, markup, type Content, type Markup } from './markup.js';
import { drawProblem } from './problem.js';
import type { ShownCase, Status } from './shown.js';
import { drawTimeline } from './timeline.js';

export const drawBadge = (status: Status): Markup =>
  markup`<span class="badge ${status}">${status.replace('-', ' ')}</span>`;

export const drawLabels = (labels: readonly (string | undefined)[]): Content =>
  labels.map((label) => label !== undefined && markup` <span class="label">${label}</span>`);

export function drawProblems({ problems = [], rerun }: ShownCase): Content {
  return problems.map((it, at) => drawProblem(it, at === problems.length - 1 ? rerun : undefined));
}

export function drawCaseBody(shown: ShownCase): Markup {
  const { wire } = shown;
  const absent = wire
    ? 'The wire of this case was cut to keep the page small.'
    : 'No wire was recorded.';
  const exchange =
    typeof wire === 'object' ? drawTimeline(wire) : markup`<p class="quiet">${absent}</p>`;
  return markup`${drawProblems(shown)}${exchange}`;
}

interface Setting {
  /** Whether the report has several revisions, so that it matters which this one ran on. */
  readonly revisions: boolean;
  /** Without one the case is closed, and the page fills it when it is opened. */
  readonly body?: Content;
}

export function drawCase(shown: ShownCase, index: number, { revisions, body }: Setting): Markup {
  const { status, name, place, server, revision, tags = [], ms, verdict, remark, problems } = shown;
  return markup`
    <details class="item case ${status}" data-case="${index}"${body !== undefined && ' open'}>
      <summary>
        ${drawBadge(shown.flaky ? 'flaky' : status)}
        <span class="title">
          <b>${name}</b>
          ${verdict !== undefined && markup` <span class="found">→ ${verdict}</span>`}
          ${drawLabels([server, revisions ? revision : undefined, ...tags.map((tag) => `#${tag}`)])}
          ${remark && markup` <span class="quiet">${remark}</span>`}
          ${problems?.[0] && markup`<span class="gist">${problems[0].message}</span>`}
        </span>
        <span class="place code">${place}</span>
        <span class="time">${ms !== undefined && duration(ms)}</span>
      </summary>
      <div class="body">${body}</div>
    </details>`;
}

export const hasRevisions = (cases: readonly ShownCase[]): boolean =>
  new Set(cases.flatMap(({ revision }) => revision ?? [])).size > 1;
