import { escapeText, type CaseResult } from '@mcp-assay/core';
import type { Colours } from '../system/terminal.js';

interface Cell extends Record<CaseResult['status'], number> {
  readonly server?: string;
  /** Missing where no case got as far as settling on one. */
  readonly revision?: string;
}

const STATUSES = ['passed', 'failed', 'skipped'] as const;

/** The tally for each server and revision, in a job that has several of either. */
export class Matrix {
  readonly #cells = new Map<string, Cell>();

  get isEmpty(): boolean {
    return this.#cells.size === 0;
  }

  add({ server, protocol, revision: ranOn, status }: CaseResult): void {
    if (server === undefined && protocol === undefined) return;
    const revision = protocol === undefined || protocol === 'auto' ? ranOn : protocol;
    const key = JSON.stringify([server, revision]);
    const cell = this.#cells.get(key) ?? { server, revision, passed: 0, failed: 0, skipped: 0 };
    cell[status]++;
    this.#cells.set(key, cell);
  }

  /** A case with no revision of its own, such as a skipped one, counts with its server's first. */
  cells(): Cell[] {
    const cells = [...this.#cells.values()].map((cell) => ({ ...cell }));
    return cells.filter((cell) => {
      if (cell.revision !== undefined) return true;
      const home = cells.find(({ server, revision }) => server === cell.server && revision);
      if (home) for (const status of STATUSES) home[status] += cell[status];
      return !home;
    });
  }
}

export function drawMatrix(cells: readonly Cell[], colours: Colours): string {
  const servers = [...new Set(cells.map(({ server }) => server))];
  const revisions = [...new Set(cells.map(({ revision }) => revision))].sort();
  const columns = revisions.map((revision) => {
    const own = servers.map((server) =>
      cells.find((it) => it.server === server && it.revision === revision),
    );
    const texts = [escapeText(revision ?? 'no revision'), ...own.map(describeCell)];
    const width =
      revision === revisions.at(-1) ? 0 : Math.max(...texts.map(({ length }) => length));
    const paints = [colours.dim, ...own.map((cell) => paintOf(cell, colours))];
    return texts.map((text, row) => paints[row]?.(text.padEnd(width)));
  });
  const names = ['', ...servers.map((server) => escapeText(server ?? ''))];
  const width = Math.max(...names.map(({ length }) => length));
  return names
    .map((name, row) => [name.padEnd(width), ...columns.map((column) => column[row])].join('  '))
    .join('\n');
}

function describeCell(cell: Cell | undefined): string {
  if (!cell) return '-';
  return STATUSES.flatMap((status) => (cell[status] ? `${cell[status]} ${status}` : [])).join(', ');
}

function paintOf(cell: Cell | undefined, colours: Colours): (text: string) => string {
  if (!cell) return colours.dim;
  if (cell.failed > 0) return colours.red;
  return cell.passed > 0 ? colours.green : colours.yellow;
}
