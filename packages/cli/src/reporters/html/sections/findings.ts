import type { Finding } from '@mcp-assay/core';
import type { Outcome } from '../outcome.js';
import { lineOf, linesOf, showProblem } from '../text.js';
import { drawBadge, drawLabels } from '../view/case.js';
import { markup, type Content, type Markup } from '../view/markup.js';
import { drawExcerpt, drawRows } from '../view/problem.js';
import { GAP, type ShownEntry } from '../view/shown.js';
import { drawTimeline } from '../view/timeline.js';
import type { Section } from './section.js';

const ORDER = ['error', 'warning', 'accepted'] as const;
const OPENED = 10;
const SUBJECTS_SHOWN = 50;
/** In characters of the page. Errors come first, so they get it. */
const ROOM_FOR_EXCHANGES = 4_000_000;

const statusOf = ({ accepted, severity }: Finding): (typeof ORDER)[number] =>
  accepted ? 'accepted' : severity;

function drawLink(address: string): Content {
  const text = lineOf(address);
  return /^https:\/\/[!-~]+$/.test(address)
    ? markup`<a href="${address}" rel="noreferrer">${text}</a>`
    : text;
}

function rowsOf(finding: Finding, rerun: string | undefined): (readonly [string, Content])[] {
  const { subjects = [], hint, spec, reason, exchange, sent } = finding;
  const others = subjects.slice(1, SUBJECTS_SHOWN + 1).map((subject) => lineOf(subject, 200));
  const unshown = subjects.length - 1 - others.length;
  const own = { ...finding, hint: undefined, sent: exchange?.length ? undefined : sent };
  const rows = Object.entries({
    also: others.join(', ') + (unshown > 0 ? ` and ${unshown} more` : ''),
    fix: hint && lineOf(hint),
    spec: spec && drawLink(spec),
    accepted: reason && lineOf(reason),
    rerun: rerun && lineOf(rerun, Infinity),
  });
  return [...showProblem(own, { standsAlone: true }).rows, ...rows.filter(([, text]) => text)];
}

export function findingsSection({ findings, rules, recheck }: Outcome): Section | undefined {
  if (findings.length === 0) return undefined;
  const severalRevisions = new Set(rules.map(({ revision }) => revision)).size > 1;
  let room = ROOM_FOR_EXCHANGES;

  function drawExchange({ exchange = [] }: Finding): Content {
    if (exchange.length === 0) return false;
    const entries: ShownEntry[] =
      room > 0
        ? exchange.map(({ kind, text }) => [0, kind, linesOf(text)])
        : [[0, GAP, 'the exchange was cut to keep the page small']];
    const drawn = drawTimeline(entries, { timed: false });
    room -= drawn.text.length;
    return drawn;
  }

  function draw(finding: Finding, at: number): Markup {
    const [status, problem] = [statusOf(finding), showProblem(finding)];
    const server = finding.server && lineOf(finding.server);
    const revision = finding.revisions?.toSorted().map((each) => lineOf(each));
    const traits = { status: [status], server: server && [server], revision, tag: [], verdict: [] };
    const open = status !== 'accepted' && at < OPENED;
    return markup`
      <details class="item finding ${status}" data-traits="${JSON.stringify(traits)}"${open && ' open'}>
        <summary>
          ${drawBadge(status)}
          <span class="title">
            <b class="code">${lineOf(finding.code)}</b>
            ${drawLabels([server, ...((severalRevisions && revision) || [])])}
            <span class="gist">${problem.message}</span>
          </span>
        </summary>
        <div class="body">
          ${drawExcerpt(problem)}${drawExchange(finding)}
          ${drawRows(rowsOf(finding, recheck?.(finding)))}
        </div>
      </details>`;
  }

  const sorted = ORDER.flatMap((status) => findings.filter((it) => statusOf(it) === status));
  const body = markup`<div class="card">${sorted.map(draw)}</div>`;
  return { id: 'findings', title: 'Findings', total: findings.length, body };
}
