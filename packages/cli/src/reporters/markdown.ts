import { count, escapeText, type Finding, type Summary } from '@mcp-assay/core';
import type { Reporter } from './reporter.js';

/** A comment on GitHub holds 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const MAX_LINE = 4500;

const HEADINGS = ['Could not finish', 'Failed', 'Errors', 'Warnings', 'Accepted', 'Notes'] as const;

/** Only in a code span does a forge leave links, mentions, references and HTML alone. */
function literal(text: string): string {
  const whole = escapeText(text);
  const line = whole.length > MAX_LINE ? `${whole.slice(0, MAX_LINE)}…` : whole;
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  const space = longest > 0 || line === '' ? ' ' : '';
  return fence + space + line + space + fence;
}

function drawFinding({ code, message, subjects = [], server, reason, hint }: Finding): string {
  const rows = Object.entries({ also: subjects.slice(1).join(', '), server, reason, hint });
  const details = rows.map(([label, text]) => (text ? `\n  - ${label}: ${literal(text)}` : ''));
  return `${literal(message)} (${literal(code)})${details.join('')}`;
}

function drawVerdict(summary: Summary): string {
  const { ok, passed, failed, skipped, errors, warnings, accepted = 0, interrupted } = summary;
  const parts = [
    passed > 0 && `${passed} passed`,
    failed > 0 && `${failed} failed`,
    skipped > 0 && `${skipped} skipped`,
    errors > 0 && count(errors, 'error'),
    warnings > 0 && count(warnings, 'warning'),
    accepted > 0 && `${accepted} accepted`,
    interrupted && 'interrupted',
  ].filter(Boolean);
  return `## mcp-assay: ${ok ? 'PASS' : 'FAIL'}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}\n`;
}

export const markdownReporter: Reporter = ({ out }) => {
  const sections = new Map(HEADINGS.map((heading) => [heading, [] as string[]]));
  const add = (heading: (typeof HEADINGS)[number], item: string): void =>
    void sections.get(heading)?.push(`- ${item}\n`);

  function finish(summary: Summary): void {
    out.write(drawVerdict(summary));
    let room = MAX_CHARACTERS;
    for (const [heading, items] of sections) {
      if (items.length === 0) continue;
      const shown = items.filter((item) => (room -= item.length) >= 0);
      out.write(`\n### ${heading}\n\n${shown.join('')}`);
      if (shown.length < items.length)
        out.write(`- ${items.length - shown.length} not shown, for lack of room\n`);
    }
  }

  return (event) => {
    if (event.type === 'error') {
      for (const { message } of event.problems) add('Could not finish', literal(message));
    } else if (event.type === 'case-end' && event.case.status === 'failed') {
      const { file, line, name, server, protocol, problems } = event.case;
      const title = [`${file}:${line} ›`, name, server, protocol].filter(Boolean).join(' ');
      const why = problems.map(({ message }) => `\n  - ${literal(message)}`);
      add('Failed', literal(title) + why.join(''));
    } else if (event.type === 'finding') {
      const { accepted, severity } = event.finding;
      const heading = severity === 'error' ? 'Errors' : 'Warnings';
      add(accepted ? 'Accepted' : heading, drawFinding(event.finding));
    } else if (event.type === 'note') add('Notes', literal(event.message));
    else if (event.type === 'end') finish(event.summary);
  };
};
