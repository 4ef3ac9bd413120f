import type { Client } from '../../../client/client.js';
import { questionOf } from '../../../client/answers.js';
import type { WireEntry } from '../../../client/wire.js';
import { show } from '../../../diagnostic/describe.js';
import type { JsonObject } from '../../../json/value.js';
import { idKey, methodOf } from '../../../protocol/message.js';
import { expectAlive } from '../../heartbeat.js';
import type { Rule } from '../../rule.js';
import { answers } from './answers.js';

const requestsTo = ({ connection }: Client): JsonObject[] =>
  [...connection.inbox.since(0)]
    .map(({ message }) => message)
    .filter(
      (message) => message.id !== undefined && !methodOf(message)?.startsWith('notifications/'),
    );

const shown = (request: JsonObject): WireEntry[] => [
  { kind: 'received', text: show(request, 400), at: Date.now() },
];

export const noServerRequests: Rule = {
  id: 'jsonrpc/no-server-requests',
  about: 'the server sends no requests',
  fix: 'ask for input with an input_required result, and drop pings',
  claims: ({ code, message }) =>
    code === 'protocol/message-shape' && message.includes('server sends no requests'),
  async examine(exam) {
    await answers(exam);
    const [request] = requestsTo(await exam.client());
    if (request && !exam.isBroken(exam.ruleId))
      exam.fail({
        message: `the server sent the request ${methodOf(request)}`,
        exchange: shown(request),
      });
  },
};

export const clientCapabilities: Rule = {
  id: 'jsonrpc/client-capabilities',
  about: 'the server asks only for what the client has declared',
  fix: "look at the client's capabilities before asking for sampling, elicitation or roots",
  async examine(exam) {
    await answers(exam);
    // The shared client declares nothing.
    for (const request of requestsTo(await exam.client())) {
      const capability = questionOf(request);
      if (!capability) continue;
      const message = `the server sent ${methodOf(request)} to a client without the ${capability} capability`;
      exam.report({ message, subject: capability, exchange: shown(request) });
    }
  },
};

export const serverRequestIds: Rule = {
  id: 'jsonrpc/server-request-ids',
  about: "the server's own requests each have a new id",
  fix: 'number your requests with a counter that lasts as long as the session',
  async examine(exam) {
    // Of all that a server may ask for, only roots can be drawn out of it without a tool.
    const rooted = await exam.newClient({ questions: ['roots'], roots: { roots: [] } });
    for (let changes = 0; changes < 2; changes++) {
      const sent = rooted.notify('notifications/roots/list_changed');
      await rooted.connection.until(() => sent.ended, exam.examinee.timeoutMs);
      await expectAlive(exam, 'a change of roots', { client: rooted });
    }
    const sessions = [requestsTo(await exam.client()), requestsTo(rooted)].filter(
      ({ length }) => length > 1,
    );
    if (sessions.length === 0) exam.skip('the server sent no two requests in one session');
    for (const requests of sessions) {
      const earlier = new Map<string | undefined, JsonObject>();
      for (const request of requests) {
        const first = earlier.get(idKey(request.id));
        if (first)
          exam.fail({
            message: `the server sent two requests with the id ${show(request.id ?? null)}`,
            exchange: [first, request].flatMap(shown),
          });
        earlier.set(idKey(request.id), request);
      }
    }
  },
};
