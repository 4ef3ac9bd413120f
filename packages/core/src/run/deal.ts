/**
 * Deals units out so that each hand has about as many cases, the same way on every machine.
 * A hand keeps its units in their order, and only the last hands can be empty.
 */
export function deal<Unit extends readonly unknown[]>(
  units: readonly Unit[],
  among: number,
): Unit[][] {
  const hands = Array.from({ length: Math.min(among, units.length) }, () => ({
    size: 0,
    units: [] as Unit[],
  }));
  const holders = new Map<Unit, Unit[]>();
  for (const unit of units.toSorted((a, b) => b.length - a.length)) {
    const lightest = hands.reduce((best, hand) => (hand.size < best.size ? hand : best));
    lightest.size += unit.length;
    holders.set(unit, lightest.units);
  }
  for (const unit of units) holders.get(unit)?.push(unit);
  return hands.map((hand) => hand.units);
}
