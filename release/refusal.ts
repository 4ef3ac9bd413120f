/** A reason not to go on that the user can act on. It is printed without a stack trace. */
export class Refusal extends Error {
  constructor(cause: string, hint?: string) {
    super(hint === undefined ? cause : `${cause}\n  hint: ${hint}`);
  }
}
