import { isClassic, type Case } from '../story/case.js';

export const ISOLATIONS = ['run', 'file', 'case'] as const;

export type Isolation = (typeof ISOLATIONS)[number];

/** For each case that needs another or is needed, all the cases that hang together with it. */
export function linkedGroups(cases: readonly Case[]): Map<Case, Case[]> {
  const groups = new Map<Case, Case[]>();
  for (const each of cases.filter(({ needs }) => needs.length > 0)) {
    const [group = [], ...others] = new Set(each.needs.map((need) => groups.get(need) ?? [need]));
    for (const member of [...others.flat(), each]) {
      group.push(member);
      groups.set(member, group);
    }
    groups.set(group[0] as Case, group);
  }
  return groups;
}

/** The stretches of cases that share a server. No cut falls between linked cases. */
export function isolate(cases: readonly Case[], isolation: Isolation): (readonly Case[])[] {
  if (isolation === 'run') return [cases];
  const places = new Map(cases.map((each, index) => [each, index]));
  const stretches: Case[][] = [];
  let [end, reach] = [cases.length, cases.length];
  for (let index = cases.length - 1; index >= 0; index--) {
    const { needs, document } = cases[index] as Case;
    reach = Math.min(reach, index, ...needs.map((need) => places.get(need) ?? index));
    const isCut = isolation === 'case' || cases[index - 1]?.document.file !== document.file;
    if (reach < index || !isCut) continue;
    stretches.push(cases.slice(index, end));
    end = index;
  }
  return stretches.reverse();
}

/**
 * The smallest parts that may go to another worker or shard. The cases of a file often rely on
 * their order, so they stay together unless the user isolates each.
 */
export function movableUnits(cases: readonly Case[], isolation?: Isolation): (readonly Case[])[] {
  return isolate(cases, isolation === 'case' ? 'case' : 'file');
}

/** The cases of files that have no `initialize`, and follow one that has. */
export function guestsIn(cases: readonly Case[]): Set<Case> {
  const openers = cases.filter((each) => isClassic(each) && each.body.opens === 'legacy');
  const hosts = new Set(openers.map(({ document }) => document.file));
  const later = openers[0] ? cases.slice(cases.indexOf(openers[0])) : [];
  return new Set(later.filter(({ document }) => !hosts.has(document.file)));
}
