/** A reason not to go on that the user can act on. It is printed without a stack trace. */
export class Refusal extends Error {
  constructor(cause: string, hint?: string) {
    super(hint === undefined ? cause : `${cause}\n  hint: ${hint}`);
  }
}

export function firstFew(names: readonly string[]): string {
  return names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
}
