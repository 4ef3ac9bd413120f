import type { Rule } from '../../rule.js';
import { batches, noBatches } from './batches.js';
import { errorObject, reservedCodes } from './errors.js';
import { frameRules } from './frames.js';
import { icons, metaKeys } from './general-fields.js';
import {
  extraFields,
  jsonSyntax,
  largeMessage,
  pipelining,
  requestIds,
  unicode,
} from './legal-requests.js';
import { invalidRequest, parseError, survivesMalformed } from './malformed.js';
import { notifications, ping } from './methods.js';
import { clientCapabilities, noServerRequests, serverRequestIds } from './server-requests.js';
import { joinedMessages, splitMessage } from './writes.js';

/** What reads the shared client's past comes first, and what may end the server comes last. */
export const jsonrpcRules: readonly Rule[] = [
  ...frameRules,
  noServerRequests,
  clientCapabilities,
  serverRequestIds,
  metaKeys,
  icons,
  ping,
  notifications,
  noBatches,
  requestIds,
  unicode,
  jsonSyntax,
  extraFields,
  splitMessage,
  joinedMessages,
  pipelining,
  largeMessage,
  batches,
  survivesMalformed,
  parseError,
  invalidRequest,
  errorObject,
  reservedCodes,
];
