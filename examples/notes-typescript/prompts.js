import { EventEmitter } from 'node:events';
import { z } from 'zod';

const saved = new Map();

/** Emits `saved` with a prompt's name. Every connected server listens. */
export const prompts = new EventEmitter().setMaxListeners(0);

const asUser = (text) => ({ messages: [{ role: 'user', content: { type: 'text', text } }] });

export function offerPrompts(server) {
  server.registerPrompt(
    'summarize',
    {
      description: 'Ask for a summary of the notes on a topic',
      argsSchema: z.object({ topic: z.string() }),
    },
    ({ topic }) => asUser(`Summarize my notes on ${topic}.`),
  );

  server.registerTool(
    'save_prompt',
    {
      description: 'Offer a text as a prompt from now on',
      inputSchema: z.object({ name: z.string(), text: z.string() }),
    },
    ({ name, text }) => {
      if (name === 'summarize') throw new Error('summarize is built in');
      saved.set(name, text);
      prompts.emit('saved', name);
      return { content: [{ type: 'text', text: 'saved' }] };
    },
  );

  // Registering a prompt makes the SDK tell a connected client that the list has changed.
  const offered = new Map();
  const offer = (name) => {
    offered.get(name)?.remove();
    offered.set(
      name,
      server.registerPrompt(name, {}, () => asUser(saved.get(name))),
    );
  };
  for (const name of saved.keys()) offer(name);
  prompts.on('saved', offer);
  server.server.onclose = () => prompts.off('saved', offer);
}
