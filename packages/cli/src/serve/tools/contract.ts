import { contract } from '@mcp-assay/core';
import { z } from 'zod';
import { follow, replyShape } from '../report.js';
import { inputOf, jobOf } from '../target.js';
import { AS_THE_SERVER_DOES, tool, type Tool } from './tool.js';

export const contractTool = (confined: boolean): Tool =>
  tool({
    name: 'contract',
    title: 'Find breaking changes',
    description:
      'Saves what an MCP server offers in a file, or compares the server with that file. ' +
      'Breaking and undecidable changes are findings; safe ones are notes. Calls no tool.',
    annotations: AS_THE_SERVER_DOES,
    inputSchema: inputOf(confined, {
      action: z.enum(['save', 'diff']).describe('save replaces the contract in file'),
      file: z.string().min(1).describe('The contract, such as contract.json'),
      newFile: z.string().min(1).optional().describe('For diff: a later contract, not a server'),
      strict: z.boolean().optional().describe('Makes warnings fail'),
    }),
    outputSchema: z.object(replyShape),

    async act({ action, file, newFile, strict, ...target }, { signal, progress }) {
      const job = contract({ ...jobOf(target, confined, signal), action, file, newFile, strict });
      return (await follow(job, progress)).reply;
    },
  });
