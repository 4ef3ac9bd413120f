import type { Finding } from '../diagnostic/finding.js';
import { isNumeric, valueAt, type JsonObject } from '../json/value.js';
import { declaredVersion, idKey, methodOf } from '../protocol/message.js';
import { LATEST, LATEST_LEGACY, isRevision, type Revision } from '../protocol/revisions.js';
import type { Frame } from '../transport/transport.js';
import { readFrame } from './frames.js';
import { isRefusal } from './http-status.js';
import { Inbox, type Arrival } from './inbox.js';
import { Ledger, type Call, type Sent } from './ledger.js';
import type { ShapeWatch } from './shape-watch.js';
import type { Observer } from './target.js';
import {
  answeredNotificationFault,
  contentTypeFault,
  frameFault,
  strayFault,
  type Channel,
} from './wire-faults.js';

const REPLY_TYPE = /^\s*(application\/json|text\/event-stream)\s*(;|$)/i;

export interface WatchListener {
  answered(call: Call): void;
  asked(request: Arrival): void;
}

/** Looks at every frame from the server, reports what is wrong with it, and routes its messages. */
export class WireWatch {
  readonly ledger = new Ledger();
  readonly inbox = new Inbox();
  /** What the handshake settled on, or the latest modern request named. */
  revision: Revision | undefined;
  /** Whether the server has sent any JSON-RPC message. */
  spoke = false;
  broken = 0;
  /** How many of the broken frames look like attempts at a response. */
  botched = 0;
  private readonly channel: Channel;
  private readonly shapes: ShapeWatch;
  private readonly observer: Observer;
  private readonly listener: WatchListener;

  constructor(channel: Channel, shapes: ShapeWatch, observer: Observer, listener: WatchListener) {
    this.channel = channel;
    this.shapes = shapes;
    this.observer = observer;
    this.listener = listener;
  }

  private get assumed(): Revision {
    return this.revision ?? LATEST_LEGACY;
  }

  /** `on` is the exchange that the frame came on, if it did not come on the shared channel. */
  see(frame: Frame, on?: Sent): void {
    const { messages, flaw, detail } = readFrame(frame);
    const { text } = frame;
    if (on && isRefusal(on.head)) {
      // The body of an HTTP error may be anything. A JSON-RPC error in it is the answer, but a
      // result is not: no client would read it.
      const readable = flaw ? [] : messages.filter(({ result }) => result === undefined);
      for (const message of readable) this.route(message, text.length, on);
      return;
    }
    if (flaw === 'blank' && this.channel === 'body') return;
    if (flaw && on && on.calls.length === 0 && !on.doubtful) {
      return this.report(answeredNotificationFault(this.assumed, text));
    }
    if (flaw) {
      this.report(frameFault(this.assumed, this.channel, { flaw, text, detail }));
      if (/"jsonrpc"|'jsonrpc'/.test(text.slice(0, 1000))) this.botched++;
    } else if (on?.head && on.calls.length > 0) {
      const type = on.head.headers['content-type'];
      if (!REPLY_TYPE.test(type ?? '')) this.report(contentTypeFault(this.assumed, type));
    }
    for (const message of messages) this.route(message, text.length / messages.length, on, !!flaw);
  }

  private route(message: JsonObject, size: number, on?: Sent, flawed = false): void {
    this.spoke = true;
    if (typeof message.method === 'string') {
      if (!flawed) this.shapes.see(this.assumed, message);
      const arrival = this.inbox.add(message, size);
      this.tell(message, size, on);
      if (message.id !== undefined) this.listener.asked(arrival);
      return;
    }
    const key = idKey(message.id);
    const refusing = isRefusal(on?.head) && message.error !== undefined;
    // Some servers put an id of their own making into the body of an HTTP error.
    const foreign = refusing && !on?.calls.some((call) => call.key === key);
    const call = key === undefined || foreign ? undefined : this.ledger.answer(key, message);
    if (call) {
      this.learnRevision(call, message);
      this.tell(message, size, on, call.request);
      if (!flawed && !call.sent.doubtful)
        this.shapes.see(this.revisionOf(call), message, call.request);
      return this.listener.answered(call);
    }
    const mayLackId = message.error !== undefined || this.ledger.awaitsNullId;
    const mayRefuse = refusing || (key === undefined && mayLackId && (on?.doubtful ?? true));
    if (mayRefuse && this.ledger.refuse(message, on)) return;
    if (flawed) return;
    const why = this.whyStray(message, key);
    if (why !== 'second') this.botched++;
    this.report(strayFault(this.assumed, message, why));
  }

  private tell(message: JsonObject, size: number, on?: Sent, answers?: JsonObject): void {
    this.observer.hear?.({
      message,
      size,
      answers,
      revision: this.assumed,
      line: this,
      on: on?.calls[0]?.request,
      open: this.ledger.openRequests(),
    });
  }

  private whyStray({ id }: JsonObject, key: string | undefined): 'unasked' | 'second' | 'retyped' {
    if (key !== undefined && this.ledger.wasAnswered(key)) return 'second';
    const other = isNumeric(id) ? idKey(String(id)) : id;
    return typeof other === 'string' && this.ledger.isOpen(other) ? 'retyped' : 'unasked';
  }

  private learnRevision({ request }: Call, response: JsonObject): void {
    const agreed = valueAt(response, 'result', 'protocolVersion');
    if (methodOf(request) === 'initialize' && isRevision(agreed)) this.revision = agreed;
  }

  private revisionOf({ request }: Call): Revision {
    const declared = declaredVersion(request);
    if (declared === undefined) return this.assumed;
    return isRevision(declared) ? declared : LATEST;
  }

  private report(finding: Finding): void {
    if (finding.severity === 'error') this.broken++;
    this.observer.fault(finding, '');
  }
}
