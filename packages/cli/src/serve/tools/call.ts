import { ask } from '@mcp-assay/core';
import { z } from 'zod';
import { follow, replyShape } from '../report.js';
import { inputOf, jobOf } from '../target.js';
import { AS_THE_SERVER_DOES, tool, type Tool } from './tool.js';

export const callTool = (confined: boolean): Tool =>
  tool({
    name: 'call',
    title: "Call a server's tool",
    description:
      'Calls one tool of an MCP server and gives its result. The server is started for this ' +
      'call alone: for calls that build on each other, give run a story.',
    annotations: AS_THE_SERVER_DOES,
    inputSchema: inputOf(confined, {
      tool: z.string().describe("The tool's name"),
      with: z.record(z.string(), z.unknown()).optional().describe('Its arguments, sent as given'),
    }),
    outputSchema: z.object({
      ...replyShape,
      revision: z.string().optional(),
      result: z.unknown().optional().describe('As the server gave it'),
      error: z.unknown().optional().describe("The server's JSON-RPC error"),
    }),

    async act({ tool: name, with: given, ...target }, { signal, progress }) {
      let answer: { result?: { isError?: unknown } | null } = {};
      const job = ask({
        ...jobOf(target, confined, signal),
        question: { call: name, with: given },
        onAnswer: (heard) => (answer = heard),
      });
      const { reply } = await follow(job, progress);
      const ok = reply.ok && Boolean(answer.result) && !answer.result?.isError;
      return { ...reply, ...answer, ok };
    },
  });
