import type { Hearing } from '../../client/target.js';
import type { OfferCoverage, OfferKind, ServerCoverage } from '../../job/coverage.js';
import { valueAt, type Json } from '../../json/value.js';
import type { Catalogue } from './catalogue.js';
import { Parameters } from './parameters.js';
import { expandsTo } from './uri-template.js';

interface Offer {
  readonly parameters: Parameters;
  reached: boolean;
  errorReached: boolean;
}

function offersIn(items: readonly Json[], key: string): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const item of items) {
    const [name, named] = [valueAt(item, key), valueAt(item, 'arguments')];
    const parameters = Array.isArray(named)
      ? Parameters.named(named.map((argument) => String(valueAt(argument, 'name'))))
      : new Parameters(valueAt(item, 'inputSchema'));
    if (typeof name === 'string')
      offers.set(name, { parameters, reached: false, errorReached: false });
  }
  return offers;
}

/** One server's catalogue, ticked off as its answers come. */
export class Reach {
  private readonly offers: Record<OfferKind, Map<string, Offer>>;
  private readonly unlisted: string | undefined;

  constructor({ items, unlisted }: Catalogue) {
    this.unlisted = unlisted;
    this.offers = {
      tools: offersIn(items.tools, 'name'),
      resources: offersIn(items.resources, 'uri'),
      templates: offersIn(items.templates, 'uriTemplate'),
      prompts: offersIn(items.prompts, 'name'),
    };
  }

  readonly hear = ({ message, answers }: Hearing): void => {
    for (const offer of this.askedFor(answers?.method, answers?.params)) {
      offer.reached = true;
      offer.errorReached ||=
        message.error !== undefined || valueAt(message, 'result', 'isError') === true;
      offer.parameters.mark(valueAt(answers, 'params', 'arguments') ?? {});
    }
  };

  coverage(server: string | undefined, shown: (text: string) => string): ServerCoverage {
    const of = (kind: OfferKind): OfferCoverage[] =>
      [...this.offers[kind]].map(([name, { reached, parameters, errorReached }]) => ({
        name: shown(name),
        reached,
        parameters: parameters.coverage(shown),
        ...(kind === 'tools' && { errorReached }),
      }));
    return {
      ...(server !== undefined && { server }),
      tools: of('tools'),
      resources: of('resources'),
      templates: of('templates'),
      prompts: of('prompts'),
      ...(this.unlisted !== undefined && { unlisted: shown(this.unlisted) }),
    };
  }

  private askedFor(method: Json | undefined, params: Json | undefined): Offer[] {
    const { tools, prompts, resources, templates } = this.offers;
    const name = valueAt(params, method === 'resources/read' ? 'uri' : 'name');
    if (typeof name !== 'string') return [];
    if (method === 'tools/call') return [tools.get(name) ?? []].flat();
    if (method === 'prompts/get') return [prompts.get(name) ?? []].flat();
    if (method !== 'resources/read') return [];
    // A template may list its own resources, so one read can reach both.
    const fitting = [...templates].filter(([template]) => expandsTo(template, name));
    return [resources.get(name) ?? [], fitting.map(([, offer]) => offer)].flat();
  }
}
