import { questionOf } from '../../client/answers.js';
import { stringifyJson } from '../../json/text.js';
import { isObject, valueAt, type Json, type JsonObject } from '../../json/value.js';
import { CATALOGUES, QUESTIONS, type Catalogue, type Question } from '../../protocol/features.js';
import { META, idKey, kindOf } from '../../protocol/message.js';

/** The runner sees to these by itself. */
const PLUMBING = [
  'initialize',
  'server/discover',
  'ping',
  'logging/setLevel',
  'subscriptions/listen',
];
const NOT_ARGUMENTS = ['_meta', 'inputResponses', 'requestState', 'cursor'];

/** A request of the client with all its round trips or pages, and how it ended. */
export interface Turn {
  readonly method: string;
  readonly params: JsonObject;
  readonly list?: Catalogue;
  readonly answers: Partial<Record<Question, JsonObject[]>>;
  readonly items: Json[];
  /** The questions of a modern server that the client is about to answer. */
  asked?: Json;
  result?: Json;
  error?: Json;
}

interface Listener {
  began(params: JsonObject): void;
  ended(turn: Turn): void;
  /** A further page has been added to a list that had ended. */
  grew(turn: Turn): void;
}

/** Makes whole turns of the messages that pass, in either era. */
export class Conversation {
  /** Whether the client said that it takes questions, to which a server may suit its lists. */
  takesQuestions = false;
  readonly #listener: Listener;
  readonly #open = new Map<string, Turn | undefined>();
  /** Turns that go on when the client comes back with answers, or for the next page. */
  readonly #paused = new Map<string, Turn>();
  readonly #questions = new Map<string, { question: Question; turn?: Turn }>();
  /** Roots that the server fetched between two requests. */
  #roots: JsonObject | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get isWaiting(): boolean {
    return this.#open.size > 0;
  }

  fromClient(message: JsonObject): void {
    const kind = kindOf(message);
    const params = isObject(message.params) ? message.params : {};
    const id = idKey(message.id) ?? '';
    if (kind === 'response') this.#answered(id, message.result);
    else if (kind === 'request') this.#requested(id, String(message.method), params);
    else if (message.method === 'notifications/cancelled') this.drop(params.requestId);
  }

  /** No response will come from the server. */
  drop(id: Json | undefined): void {
    this.#open.delete(idKey(id) ?? '');
  }

  fromServer(message: JsonObject): void {
    const id = idKey(message.id) ?? '';
    const question = questionOf(message);
    if (question) {
      // A legacy question does not say which request it belongs to.
      const turn = [...this.#open.values()].findLast((each) => each && !each.list);
      return void this.#questions.set(id, { question, turn });
    }
    if (message.method !== undefined) return;
    const turn = this.#open.get(id);
    this.#open.delete(id);
    if (!turn) return;
    const { result, error } = message;
    if (valueAt(result, 'resultType') === 'input_required') {
      turn.asked = valueAt(result, 'inputRequests');
      return void this.#paused.set(subjectOf(turn.method, turn.params), turn);
    }
    const isFurtherPage = turn.result !== undefined;
    if (turn.list) {
      const page = valueAt(result, CATALOGUES[turn.list].key);
      // Clients ask for lists that the server never declared.
      if (!Array.isArray(page)) return;
      for (const item of page) turn.items.push(item);
      this.#paused.set(subjectOf(turn.method, turn.params), turn);
    }
    Object.assign(turn, { result, error });
    if (isFurtherPage) this.#listener.grew(turn);
    else this.#listener.ended(turn);
  }

  #requested(id: string, method: string, all: JsonObject): void {
    const declared = all.capabilities ?? valueAt(all, '_meta', META.clientCapabilities);
    this.takesQuestions ||= Object.keys(QUESTIONS).some((name) => valueAt(declared, name));
    if (method === 'subscriptions/listen') return;
    if (PLUMBING.includes(method)) return void this.#open.set(id, undefined);

    const list = (Object.keys(CATALOGUES) as Catalogue[]).find(
      (it) => CATALOGUES[it].method === method,
    );
    const left = list ? NOT_ARGUMENTS : NOT_ARGUMENTS.slice(0, -1);
    const params = Object.fromEntries(Object.entries(all).filter(([key]) => !left.includes(key)));
    const subject = subjectOf(method, params);
    const goesOn = !list || all.cursor !== undefined;
    const turn = (goesOn ? this.#paused.get(subject) : undefined) ?? {
      method,
      params,
      list,
      answers: {},
      items: [],
    };
    this.#paused.delete(subject);
    this.#open.set(id, turn);
    this.#listener.began(params);
    for (const [key, request] of Object.entries(isObject(turn.asked) ? turn.asked : {})) {
      const question = isObject(request) ? questionOf(request) : undefined;
      if (question) this.#give(turn, question, valueAt(all.inputResponses, key));
    }
    if (list || !this.#roots) return;
    this.#give(turn, 'roots', this.#roots);
    this.#roots = undefined;
  }

  #answered(id: string, result: Json | undefined): void {
    const { question, turn } = this.#questions.get(id) ?? {};
    this.#questions.delete(id);
    if (question && turn && turn.result === undefined) this.#give(turn, question, result);
    else if (question === 'roots' && isObject(result)) this.#roots = result;
  }

  #give(turn: Turn, question: Question, answer: Json | undefined): void {
    if (isObject(answer)) (turn.answers[question] ??= []).push(answer);
  }
}

const subjectOf = (method: string, params: JsonObject): string =>
  `${method} ${stringifyJson(params)}`;
