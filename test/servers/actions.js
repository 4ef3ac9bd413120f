// A channel has `write(bytes)`, which resolves when they are out, and the `before` and `after`
// that make bytes a frame. Those of http.js can do more.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { usualAnswer } from './answers.js';
import { eitherEra } from './either-era.js';
import { LIFE_MS, flags, record } from './settings.js';

const standing = new Map(
  ['subscriptions/listen=[{"listen":true},{"stall":true}]', ...flags.on]
    .map((rule) => /^(.*?)=(.*)$/s.exec(rule))
    .map(([, on, json]) => [on, JSON.parse(json)]),
);
const received = [];
const questions = new Map();

const framed = ({ before, after }, content) =>
  Buffer.concat([before, content, after].map((part) => Buffer.from(part)));
const frame = (channel, content) => channel.write(framed(channel, content));
const send = (channel, value) => frame(channel, JSON.stringify(value));
const response = (request, outcome) => ({ jsonrpc: '2.0', id: request?.id ?? null, ...outcome });
const respond = ({ channel, request }, outcome) => send(channel, response(request, outcome));
const withId = (text, request) => text.replaceAll('$id', JSON.stringify(request?.id));
const toStderr = (text) => new Promise((done) => process.stderr.write(text, done));
const isNotification = (message) => typeof message?.method === 'string' && !('id' in message);

async function put({ channel }, id, method, params) {
  const answer = new Promise((resolve) => questions.set(id, resolve));
  await send(channel, { jsonrpc: '2.0', id, method, params });
  return answer;
}

const NOISE =
  '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}';
const floods = {
  text: (channel) => channel.write(framed(channel, 'noise').toString().repeat(1000)),
  notifications: (channel) => channel.write(framed(channel, NOISE).toString().repeat(10)),
  'one-frame': (channel) => channel.write(`${channel.before}${'x'.repeat(65_536)}`),
  stderr: () => toStderr('noise\n'.repeat(10_000)),
};

const DESCENDANT = `
  process.on('SIGTERM', () => {});
  setTimeout(() => {}, ${LIFE_MS});
  if (process.argv[1]) console.log(process.ppid, process.pid);
  else require('child_process').spawn(process.execPath, [...process.execArgv, 'last'], { stdio: 'inherit' });`;

const actions = {
  reply: ({ reply }, context) => respond(context, { result: reply }),
  error: ({ error }, context) => respond(context, { error }),
  usual: (_, context) =>
    isNotification(context.request) || respond(context, usualAnswer(context.request, context)),
  notify: ({ notify, params }, { channel }) =>
    send(channel, { jsonrpc: '2.0', method: notify, params }),
  send: (action, { channel }) => send(channel, action.send),
  aside: async ({ aside }, { channel }) => send((await channel.aside?.()) ?? channel, aside),
  async ask({ ask, id = 'question', params }, context) {
    await respond(context, { result: { answer: await put(context, id, ask, params) } });
  },
  ...eitherEra({ send, respond, put }),
  raw: ({ raw }, { channel, request }) => frame(channel, withId(raw, request)),
  hex: ({ hex }, { channel }) => frame(channel, Buffer.from(hex, 'hex')),
  half: ({ half }, { channel, request }) => channel.write(channel.before + withId(half, request)),
  async split({ split }, { channel, request }) {
    const bytes = framed(channel, JSON.stringify(response(request, { result: split })));
    for (const piece of bytes.toString('latin1').split(/(?<=[\x80-\xff])/)) {
      await channel.write(Buffer.from(piece, 'latin1'));
      await sleep(2);
    }
  },
  big: ({ big }, context) => respond(context, { result: { text: 'x'.repeat(big) } }),
  nest({ nest }, context) {
    const deep = '['.repeat(nest) + ']'.repeat(nest);
    return actions.raw({ raw: `{"jsonrpc":"2.0","id":$id,"result":{"deep":${deep}}}` }, context);
  },
  async flood({ flood }, { channel }) {
    for (;;) await Promise.all([floods[flood](channel), sleep(1)]);
  },
  log: ({ log }) => toStderr(`${log}\n`),
  sleep: (action) => sleep(action.sleep),
  stall: () => sleep(LIFE_MS),
  exit: ({ exit }) => process.exit(exit),
  kill: ({ kill }) => process.kill(process.pid, kill),
  async spawn() {
    const child = spawn(process.execPath, ['-e', DESCENDANT], { stdio: ['ignore', 'pipe', 2] });
    const [pids] = await once(child.stdout, 'data');
    for (const pid of String(pids).match(/\d+/g)) record({ pid: Number(pid) });
  },
  status: (action, { channel }) => channel.status(action),
  hangUp: (_, { channel }) => channel.hangUp(),
  pause: (_, { channel }) => channel.pause(),
  forget: (_, { channel }) => channel.forget(),
};

export async function perform(script, context) {
  for (const action of script) await actions[Object.keys(action)[0]](action, context);
}

const scriptOf = (message) =>
  message?.params?.do ?? message?.params?.arguments?.do ?? standing.get(message?.method);

/** Takes one frame from the client, and resolves when all that it asked for is done. */
export async function receive(text, channel) {
  let request;
  try {
    request = JSON.parse(text);
  } catch {
    record({ text });
    return respond({ channel }, { error: { code: -32700, message: 'Parse error' } });
  }
  record({ message: request });
  const context = { channel, request, earlier: request?.method === 'seen' ? [...received] : [] };
  received.push(request);

  if (Array.isArray(request) && request.length > 0) {
    const answers = request
      .filter((part) => !isNotification(part))
      .map((part) => response(part, usualAnswer(part, context)));
    // JSON-RPC allows any order, and this one catches a client that counts on it.
    if (answers.length > 0) await send(channel, answers.reverse());
  } else if (request?.result !== undefined || request?.error !== undefined) {
    questions.get(request.id)?.(request);
  } else await perform(scriptOf(request) ?? [{ usual: true }], context);
}
