import type { Rule } from '../../rule.js';
import { crossedResponses, secondClient } from './clients.js';
import { loopback } from './loopback.js';
import { olderTraffic } from './older-traffic.js';
import { paramHeader } from './param-headers.js';
import { host, origin } from './rebinding.js';
import { contentType, unknownMethod, notificationAnswered } from './replies.js';
import { sessionIdCharacters, sessionIdGuessable, sessionIdUnique } from './session-ids.js';
import { sessionEnded, sessionMissing, sessionUnknown } from './session-life.js';
import { headerCase, methodHeader, nameHeader } from './standard-headers.js';
import {
  eventIds,
  getStream,
  oneStream,
  resumption,
  streamBuffering,
  streamEnds,
} from './streams.js';
import { versionHeader } from './version-header.js';

/** Whether the server can have several clients, which rules of every group count on. */
export const companyRules: readonly Rule[] = [secondClient, sessionIdUnique];

export const httpRules: readonly Rule[] = [
  contentType,
  notificationAnswered,
  unknownMethod,
  methodHeader,
  versionHeader,
  nameHeader,
  paramHeader,
  headerCase,
  olderTraffic,
  sessionIdCharacters,
  sessionIdGuessable,
  crossedResponses,
  streamEnds,
  streamBuffering,
  getStream,
  oneStream,
  eventIds,
  resumption,
  sessionMissing,
  sessionEnded,
  sessionUnknown,
  origin,
  host,
  loopback,
];
