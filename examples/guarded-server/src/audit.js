import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

/** Records each call before it runs and after, so that one which never ends leaves a trace too. */
export function auditedIn(path, callTool) {
  const write = (record) => {
    const line = JSON.stringify({ at: new Date().toISOString(), ...record });
    appendFileSync(path, `${line}\n`, { mode: 0o600 });
  };

  return async (params, context) => {
    const call = { id: randomUUID(), sid: context.session.id, tool: params.name };
    write({ ...call, phase: 'start' });
    const result = await callTool(params, context);
    write({ ...call, phase: 'done', isError: result.isError });
    return result;
  };
}
