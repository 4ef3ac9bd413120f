import { resolve } from 'node:path';
import { count, listed } from '../diagnostic/describe.js';
import type { Finding } from '../diagnostic/finding.js';
import { openBaselineFile, type BaselineFile, type Entry } from './baseline-file.js';

/** One rule's turn on one server and revision. */
export interface Turn {
  readonly rule: string;
  readonly server?: string;
  readonly revision: string;
  /** Whether it came to a verdict. */
  readonly decided: boolean;
}

/** A finding about one subject, or about none. */
type Sighting = Omit<Entry, 'subjects' | 'reason'> & { readonly subject?: string };

const subjectsOf = ({ subjects }: Entry): readonly (string | undefined)[] =>
  subjects?.length ? subjects : [undefined];

const isSameFault = (entry: Entry, { rule, cause = '', server }: Sighting): boolean =>
  entry.rule === rule && (entry.cause ?? '') === cause && (entry.server ?? server) === server;

const covers = (entry: Entry, sighting: Sighting): boolean =>
  isSameFault(entry, sighting) && subjectsOf(entry).includes(sighting.subject);

const union = (...lists: (readonly string[] | undefined)[]): string[] | undefined => {
  const all = [...new Set(lists.flatMap((list) => list ?? []))].sort();
  return all.length > 0 ? all : undefined;
};

function sightingOf(finding: Finding, server: string | undefined): Sighting {
  const { code: rule, cause, subjects: [subject] = [], revisions, message } = finding;
  return { rule, server, cause: cause || undefined, subject, revisions, message };
}

/** The findings that a user has accepted, held against what a job finds. */
export class Baseline {
  private readonly file: BaselineFile;
  private readonly name: string;
  private readonly updates: boolean;
  private readonly sightings: Sighting[] = [];
  private readonly turns: Turn[] = [];

  static async open(name: string, folder: string, { update = false } = {}): Promise<Baseline> {
    const file = await openBaselineFile(resolve(folder, name), name, { optional: update });
    return new Baseline(file, name, update);
  }

  private constructor(file: BaselineFile, name: string, updates: boolean) {
    this.file = file;
    this.name = name;
    this.updates = updates;
  }

  /** The finding, marked if it is accepted. It has one subject at most, and no secret. */
  mark(finding: Finding, server: string | undefined): Finding {
    const sighting = sightingOf(finding, server);
    const entry = this.file.entries.find((each) => covers(each, sighting));
    return entry || this.updates ? { ...finding, accepted: true, reason: entry?.reason } : finding;
  }

  saw(finding: Finding, server: string | undefined): void {
    this.sightings.push(sightingOf(finding, server));
  }

  took(turn: Turn): void {
    this.turns.push(turn);
  }

  /** For when the job has run to its end: writes the file, or says which entries are stale. */
  close(): { stale: Finding[]; note?: string } {
    const { entries } = this.file;
    if (!this.updates) return { stale: entries.flatMap((entry) => this.staleness(entry) ?? []) };
    const fresh = this.sightings.filter((seen) => !entries.some((entry) => covers(entry, seen)));
    const renewed = fresh.reduce(
      enter,
      entries.flatMap((entry) => this.renew(entry) ?? []),
    );
    this.file.save(renewed);
    const removed = entries.flatMap((entry) => this.gone(entry)).length;
    const size = count(renewed.length, 'entry', 'entries');
    return {
      stale: [],
      note: `${this.name} has ${size}: ${fresh.length} added, ${removed} removed`,
    };
  }

  private turnsOf({ rule, server }: Entry): Turn[] {
    return this.turns.filter((it) => it.rule === rule && (server ?? it.server) === it.server);
  }

  /** The entry's revisions on which this job could not have seen it. */
  private unchecked(entry: Entry): string[] {
    const turns = this.turnsOf(entry);
    return (entry.revisions ?? []).filter((revision) => {
      const own = turns.filter((turn) => turn.revision === revision);
      return own.length === 0 || own.some(({ decided }) => !decided);
    });
  }

  /** The subjects that were looked for and not found. */
  private gone(entry: Entry): (string | undefined)[] {
    const turns = this.turnsOf(entry);
    const wasChecked = entry.revisions?.length
      ? this.unchecked(entry).length === 0
      : turns.length > 0 && turns.every(({ decided }) => decided);
    if (!wasChecked) return [];
    const seen = this.sightings.filter((sighting) => isSameFault(entry, sighting));
    return subjectsOf(entry).filter((subject) => !seen.some((it) => it.subject === subject));
  }

  private staleness(entry: Entry): Finding | undefined {
    const gone = this.gone(entry);
    if (gone.length === 0) return undefined;
    const subjects = gone.filter((subject) => subject !== undefined);
    const cause = entry.cause ? ` (${entry.cause})` : '';
    const whose = subjects.length > 0 ? ` for ${listed(subjects)}` : '';
    const where = entry.server === undefined ? '' : ` on ${entry.server}`;
    return {
      code: 'baseline/stale-entry',
      severity: 'warning',
      message: `${this.name} accepts ${entry.rule}${cause}${whose}${where}, which is no longer found`,
      hint: 'remove the stale entry, or run with --update-baseline, so that the fault cannot come back unseen',
    };
  }

  private renew(entry: Entry): Entry | undefined {
    const gone = this.gone(entry);
    if (gone.length === subjectsOf(entry).length) return undefined;
    const seen = this.sightings.filter((sighting) => covers(entry, sighting));
    if (seen.length === 0) return entry;
    return {
      ...entry,
      subjects: entry.subjects?.filter((subject) => !gone.includes(subject)),
      revisions: union(this.unchecked(entry), ...seen.map(({ revisions }) => revisions)),
      // A message may hold a time or an id, so a new one would change the file on every update.
      message: gone.length > 0 ? seen[0]?.message : entry.message,
    };
  }
}

/** A reason was given for the subjects beside it, so a new subject does not join those. */
function enter(entries: Entry[], sighting: Sighting): Entry[] {
  const { rule, server, cause, subject, revisions, message } = sighting;
  const subjects = subject === undefined ? undefined : [subject];
  const at = entries.findIndex(
    (entry) => isSameFault(entry, sighting) && subjects && entry.subjects?.length && !entry.reason,
  );
  const home = entries[at];
  if (!home)
    return [...entries, { rule, server, cause, subjects, revisions: union(revisions), message }];
  return entries.with(at, {
    ...home,
    subjects: union(home.subjects, subjects),
    revisions: union(home.revisions, revisions),
  });
}
