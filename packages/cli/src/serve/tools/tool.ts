import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { Progress, Reply } from '../report.js';

export interface Call {
  readonly signal: AbortSignal;
  readonly progress: (progress: Progress) => void;
}

export interface Tool<Input = unknown> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  readonly inputSchema: z.ZodType<Input>;
  readonly outputSchema: z.ZodType;
  act(this: void, input: Input, call: Call): Promise<Reply>;
}

/** Gives `act` the type of its arguments. */
export const tool = <Input>(definition: Tool<Input>): Tool => definition;

/** A job that calls a server's tools does whatever they do. */
export const AS_THE_SERVER_DOES: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};
