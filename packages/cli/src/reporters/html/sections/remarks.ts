import type { Outcome } from '../outcome.js';
import { lineOf, MAX_TEXT, showProblem } from '../text.js';
import { counted, markup, type Content } from '../view/markup.js';
import { drawProblem } from '../view/problem.js';
import { drawTimeline } from '../view/timeline.js';
import type { Section } from './section.js';

const SHOWN = 200;

function drawSome<Item>(items: readonly Item[], draw: (item: Item) => Content): Content {
  const unshown = items.length - SHOWN;
  return [items.slice(0, SHOWN).map(draw), unshown > 0 && markup`<p>and ${unshown} more</p>`];
}

export function errorsSection({ errors }: Outcome): Section | undefined {
  if (errors.length === 0) return undefined;
  const drawn = drawSome(errors, ({ problem }) =>
    drawProblem(showProblem(problem, { standsAlone: true })),
  );
  const body = markup`<div class="card padded error">${drawn}</div>`;
  return { id: 'errors', title: 'What went wrong', body };
}

export function notesSection({ notes }: Outcome): Section | undefined {
  if (notes.length === 0) return undefined;
  const drawn = drawSome(notes, (note) => markup`<p>${lineOf(note, MAX_TEXT)}</p>`);
  return { id: 'notes', title: 'Notes', body: markup`<div class="card padded">${drawn}</div>` };
}

export function outsideSection({ outside, errors }: Outcome): Section | undefined {
  if (outside.length === 0) return undefined;
  const body = markup`
    <div class="card"><details class="item"${errors.length > 0 && ' open'}>
      <summary>${counted(outside.length, 'line')} outside any case, such as a server's start</summary>
      <div class="body">${drawTimeline(outside)}</div>
    </details></div>`;
  return { id: 'outside', title: 'Other wire', body };
}
