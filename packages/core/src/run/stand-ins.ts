import { valueAt, type Json, type JsonObject } from '../json/value.js';
import { idKey } from '../protocol/message.js';
import { isClassic, type Case } from '../story/case.js';
import { inputsOf, type Classic, type Input } from '../story/classic.js';

const FIRST_STAND_IN = 100_001;

/** Any other id, such as 0, "1" or 2^53, may be what its case is about, and is never replaced. */
const isOrdinary = (id: Json | undefined): id is number | string =>
  typeof id === 'number'
    ? id > 0 && id < FIRST_STAND_IN
    : typeof id === 'string' && /^[a-z][\w-]{0,39}$/i.test(id);

export const idsOf = (body: Classic): string[] => inputsOf(body).flatMap(({ ids }) => ids);

/** Gives a request whose id is in use another of the same type, which no story has. */
export class StandIns {
  private readonly written: ReadonlySet<string>;
  private next = FIRST_STAND_IN;

  constructor(cases: readonly Case[]) {
    this.written = new Set(cases.filter(isClassic).flatMap(({ body }) => idsOf(body)));
  }

  /** A body of plain requests with no id that is in use, if it can have one. */
  apply(body: Classic, isInUse: (key: string) => boolean): Classic | undefined {
    const standIns = new Map<Json, Json>();
    const inputs = new Map<Input, Input>();
    for (const input of inputsOf(body).filter(({ ids }) => ids.some(isInUse))) {
      const writtenId = valueAt(input.message, 'id');
      if (!isOrdinary(writtenId)) return undefined;
      const id = standIns.get(writtenId) ?? this.like(writtenId);
      standIns.set(writtenId, id);
      const message = { ...(input.message as JsonObject), id };
      inputs.set(input, { ...input, message, ids: [idKey(id) ?? ''], writtenId });
    }
    if (inputs.size === 0) return body;
    const moves = body.moves.map((move) => {
      if (move.kind === 'in') return inputs.get(move) ?? move;
      const input = move.request && inputs.get(move.request.input);
      return input ? { ...move, request: { input, index: 0 } } : move;
    });
    return { ...body, moves };
  }

  private like(id: number | string): number | string {
    const other = typeof id === 'number' ? this.next++ : `${id}-${this.next++}`;
    return this.written.has(idKey(other) ?? '') ? this.like(id) : other;
  }
}
