import { renderProblem, type Palette, type Problem } from '@mcp-assay/core';

/** A problem that stopped the job. */
export function drawError(problem: Problem, palette: Palette): string {
  const text = renderProblem(problem, palette, palette.bold(palette.red('error')));
  return problem.position ? `${text}\n\n` : `${text}\n`;
}
