import { createHash } from 'node:crypto';
import type { ServerSpec } from '../config/servers.js';
import type { Shard } from '../job/events.js';
import type { Case } from '../story/case.js';
import { deal } from './deal.js';
import { wrongTarget } from './fit.js';
import { movableUnits, type Isolation } from './links.js';

interface Share {
  readonly spec: ServerSpec | undefined;
  readonly cases: readonly Case[];
}

export interface Cut {
  readonly shard: Shard;
  /** For each share, the cases of this shard and their places in the whole suite. */
  readonly places: readonly ReadonlyMap<Case, number>[];
  /** Whether the other shards have a case that will not be skipped. */
  readonly othersTest: boolean;
}

/** One part of a suite. It depends on the cases alone, so that all machines agree. */
export function cutShard(
  shares: readonly Share[],
  { index, total }: Pick<Shard, 'index' | 'total'>,
  isolation: Isolation | undefined,
): Cut {
  const hash = createHash('sha256');
  let place = 0;
  const units = shares.flatMap(({ spec, cases }, share) =>
    movableUnits(cases, isolation).map((unit) => {
      const lines = unit.map(({ name, document }) => [document.file, document.line, name]);
      hash.update(JSON.stringify([share, lines]));
      return unit.map((each) => ({ each, spec, share, place: place++ }));
    }),
  );
  const own = new Set(deal(units, total)[index - 1]);
  const places = shares.map(() => new Map<Case, number>());
  for (const entry of [...own].flat()) places[entry.share]?.set(entry.each, entry.place);
  const othersTest = units
    .flatMap((unit) => (own.has(unit) ? [] : unit))
    .some(
      ({ each, spec }) =>
        each.skip === undefined && !(spec && wrongTarget(each, spec.transport, spec.starts)),
    );
  const suite = hash.digest('hex').slice(0, 16);
  return { shard: { index, total, suite, cases: place }, places, othersTest };
}
