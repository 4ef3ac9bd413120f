import { isObject, type Json, type JsonObject } from '../../json/value.js';
import { eraOf, type Revision } from '../revisions.js';
import { SHAPES_2024_11_05 } from './2024-11-05.js';
import { SHAPES_2025_03_26 } from './2025-03-26.js';
import { SHAPES_2025_06_18 } from './2025-06-18.js';
import { SHAPES_2025_11_25 } from './2025-11-25.js';
import { SHAPES_2026_07_28 } from './2026-07-28.js';
import { tagged } from './rules.js';
import { Walk, type Shape, type ShapeFault, type Table } from './shape.js';

export type { ShapeFault };

const TABLES: Record<Revision, Table> = {
  '2024-11-05': SHAPES_2024_11_05,
  '2025-03-26': SHAPES_2025_03_26,
  '2025-06-18': SHAPES_2025_06_18,
  '2025-11-25': SHAPES_2025_11_25,
  '2026-07-28': SHAPES_2026_07_28,
};

/**
 * The first few ways in which a server's message breaks its revision. `answers` is the method of
 * the request that a response answers. Unknown methods and extra keys are no fault.
 */
export function checkServerMessage(
  revision: Revision,
  message: JsonObject,
  answers?: string,
): ShapeFault[] {
  const walk = new Walk(TABLES[revision]);
  const { method, result, error } = message;
  walk.check(message, 'Envelope');
  if (method !== undefined) checkCall(message, walk);
  else if (result !== undefined && error !== undefined) {
    walk.fault('expected the key "result" or "error", got both');
  } else if (error !== undefined) checkError(message, walk);
  else if (result !== undefined) {
    walk.check(message, 'Response');
    walk.at('result', result, 'Result');
    const shape = answers === undefined ? undefined : resultShape(revision, answers, result, walk);
    if (shape !== undefined) walk.at('result', result, shape);
  } else walk.fault('expected the key "method", "result" or "error", got none of them');
  return walk.faults.length > 1 ? onePerPlace(walk.faults) : walk.faults;
}

function checkCall(message: JsonObject, walk: Walk): void {
  const { id, params } = message;
  const method = typeof message.method === 'string' ? message.method : '';
  const request = walk.table.get(`request ${method}`);
  const notification = walk.table.get(`notification ${method}`);
  const isRequest = request !== undefined || (notification === undefined && id !== undefined);
  if (!isRequest && id !== undefined) walk.mismatch('no id on a notification', id, 'id');
  walk.check(message, isRequest ? 'Request' : 'Notification');
  if (isObject(params)) {
    walk.at('params', params, isRequest ? 'RequestParams' : 'NotificationParams');
  }
  walk.check(message, request ?? notification ?? 'map');
}

function checkError(message: JsonObject, walk: Walk): void {
  walk.check(message, 'ErrorResponse');
  const { error } = message;
  if (!isObject(error) || typeof error.code !== 'number') return;
  walk.at('error', error, walk.table.get(`error ${error.code}`) ?? 'map');
}

function resultShape(
  revision: Revision,
  method: string,
  result: Json,
  walk: Walk,
): Shape | undefined {
  const complete = walk.table.get(`result ${method}`);
  if (complete === undefined || eraOf(revision) === 'legacy' || !isObject(result)) return complete;
  const { resultType } = result;
  if (resultType === 'complete') return complete;
  const interim = walk.resolve(walk.table.get(`interim ${method}`) ?? 'map');
  if (typeof resultType === 'string') return tagged('resultType', { complete, ...interim });
  // The missing type is already a fault; what else the result holds tells which form was meant.
  const asksForInput = 'inputRequests' in result || 'requestState' in result;
  return asksForInput && 'input_required' in interim ? 'InputRequired' : complete;
}

/** The general shape and the method's own may both object to one value. */
function onePerPlace(faults: ShapeFault[]): ShapeFault[] {
  return [...new Map(faults.map((fault) => [JSON.stringify(fault.path), fault])).values()];
}
