import type { CaseInfo, CaseResult, WireEntry } from '@mcp-assay/core';
import { Recording, Recordings } from './recording.js';
import { lineOf, MAX_TEXT, scriptJson, showProblem } from './text.js';
import { counted, figure } from './view/markup.js';
import type { ShownCase, ShownEntry, ShownProblem } from './view/shown.js';

/** In characters of the page. Failed cases may take all the room for wire from the others. */
const ROOM = { wire: 8_000_000, passedWire: 6_000_000, problems: 6_000_000 };

function showInfo({ name, file, line, server, protocol, tags }: CaseInfo): ShownCase {
  return {
    status: 'not-run',
    name: lineOf(name),
    place: lineOf(`${file}:${line}`),
    server: server && lineOf(server),
    revision: protocol === 'auto' ? undefined : protocol,
    tags: tags.length > 0 ? tags.map((tag) => lineOf(tag)) : undefined,
  };
}

/** The cases of a job with their wire, within a bounded size. */
export class Casebook {
  /** What belongs to no case, such as a server's start. */
  readonly outside = new Recording();
  readonly #cases = new Map<number, ShownCase>();
  readonly #running = new Recordings();
  readonly #passed: { index: number; size: number }[] = [];
  readonly #used = { wire: 0, problems: 0 };
  readonly #cut = { failed: 0, passed: 0, shortened: 0, problems: 0 };

  constructor(private readonly rerun?: (info: CaseInfo) => string) {}

  plan(cases: readonly CaseInfo[]): void {
    for (const info of cases) this.#cases.set(info.index, showInfo(info));
  }

  hear(entry: WireEntry, index: number | undefined): void {
    const ended = index !== undefined && this.#cases.get(index)?.status !== 'not-run';
    if (index === undefined || ended) return this.outside.add(entry);
    this.#running.add(index, entry);
  }

  end(result: CaseResult): void {
    const { index, status, verdict, note, reason, revision, problems, ms } = result;
    const at = problems[0]?.position;
    const info = showInfo(at ? { ...result, file: at.file, line: at.line } : result);
    const remark = reason ?? note?.trim();
    this.#cases.set(index, {
      ...info,
      status,
      flaky: result.flaky || undefined,
      revision: info.revision ?? (revision && lineOf(revision)),
      ms: status === 'skipped' ? undefined : Math.round(ms * 10) / 10,
      verdict: verdict === null ? undefined : lineOf(verdict),
      remark: remark && lineOf(remark),
      ...(problems.length > 0 && this.#explain(result)),
      wire: this.#keepWire(index, status === 'failed'),
    });
  }

  /** Failures first, and otherwise in the order of the files. */
  close(): ShownCase[] {
    // The case that an interruption caught is as telling as a failed one.
    for (const index of this.#running.indexes) this.#setWire(index, this.#keepWire(index, true));
    const rank = ({ status }: ShownCase): number => Number(status !== 'failed');
    return [...this.#cases]
      .sort(([a, one], [b, other]) => rank(one) - rank(other) || a - b)
      .map(([, shown]) => shown);
  }

  /** What the page lacks, in sentences. */
  cuts(): string[] {
    const { failed, passed, shortened, problems } = this.#cut;
    const again = 'Run a case alone to see it.';
    return [
      failed > 0 && `The wire of ${counted(failed, 'failed case')} is left out. ${again}`,
      passed > 0 && `The wire of ${counted(passed, 'passed case')} is left out. ${again}`,
      problems > 0 && `Only the first message is shown for ${counted(problems, 'failed case')}.`,
      shortened > 0 &&
        `The wire of ${counted(shortened, 'case')} is shortened: a message ends after ` +
          `${figure(MAX_TEXT)} characters, and a long exchange loses its middle. -v shows more.`,
    ].filter((sentence) => sentence !== false);
  }

  #explain(result: CaseResult): Pick<ShownCase, 'problems' | 'rerun'> {
    if (this.#used.problems > ROOM.problems) {
      this.#cut.problems++;
      return { problems: [{ message: lineOf(result.problems[0]?.message ?? '', 120), rows: [] }] };
    }
    const problems = result.problems.map((problem, at): ShownProblem => {
      // What the next problem shares with this one is said once, below that one.
      const next = result.problems[at + 1];
      const sent = problem.sent === next?.sent ? undefined : problem.sent;
      const stderr = problem.stderr === next?.stderr ? undefined : problem.stderr;
      return showProblem({ ...problem, sent, stderr });
    });
    const rerun = this.rerun && lineOf(this.rerun(result), Infinity);
    this.#used.problems += scriptJson([problems, rerun]).length;
    return { problems, rerun };
  }

  #keepWire(index: number, failed: boolean): ShownEntry[] | 'cut' | undefined {
    const recording = this.#running.take(index);
    if (!recording) return undefined;
    const cut = (): 'cut' => {
      this.#cut[failed ? 'failed' : 'passed']++;
      return 'cut';
    };
    if (recording === 'lost') return cut();
    const entries = recording.show();
    const size = scriptJson(entries).length;
    if (failed) this.#makeRoom(size);
    if (this.#used.wire + size > (failed ? ROOM.wire : ROOM.passedWire)) return cut();
    this.#used.wire += size;
    if (!failed) this.#passed.push({ index, size });
    if (recording.isShortened) this.#cut.shortened++;
    return entries;
  }

  #makeRoom(size: number): void {
    while (this.#used.wire + size > ROOM.wire) {
      const last = this.#passed.pop();
      if (!last) return;
      this.#used.wire -= last.size;
      this.#cut.passed++;
      this.#setWire(last.index, 'cut');
    }
  }

  #setWire(index: number, wire: ShownCase['wire']): void {
    const shown = this.#cases.get(index);
    if (shown) this.#cases.set(index, { ...shown, wire });
  }
}
