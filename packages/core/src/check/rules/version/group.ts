import type { Rule } from '../../rule.js';
import { discover, extensionNames, serverInfo, supportedVersions } from './discovery.js';
import { earlyMessage, earlyPing, outOfTurn } from './handshake.js';
import { missingCapability } from './missing-capability.js';
import { counterOffer, echo, latestOffer, realVersion } from './negotiation.js';
import { legacyClient, modernClient } from './other-era.js';
import { malformedMeta, requiredMeta, stateless, unsupportedVersion } from './per-request.js';

export const versionRules: readonly Rule[] = [
  realVersion,
  counterOffer,
  latestOffer,
  echo,
  outOfTurn,
  earlyPing,
  earlyMessage,
  modernClient,
  discover,
  serverInfo,
  extensionNames,
  legacyClient,
  supportedVersions,
  stateless,
  unsupportedVersion,
  requiredMeta,
  malformedMeta,
  missingCapability,
];
