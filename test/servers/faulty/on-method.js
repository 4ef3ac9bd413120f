import { text, tool } from './catalogue.js';

/** A `message` hook that leaves other methods alone. */
export const on = (method, handle) => (request, next, context) =>
  request?.method === method ? handle(request, next, context) : next();

/** A `result` hook that leaves other methods alone. */
export const resultOf = (method, change) => (result, request, context) =>
  request.method === method ? change(result, request, context) : result;

/** A `catalogue` hook that adds a read-only tool. */
export const withTool = (run) => (catalogue) =>
  catalogue.tools.push(
    tool('act', { run: async (_, context) => (await run(context)) ?? text('done') }),
  );
