import type { Requirement } from '../requirement.js';

const LEGACY = { until: '2025-11-25' } as const;
const MODERN = { since: '2026-07-28' } as const;

const INITIALIZATION = 'basic/lifecycle#initialization';
const NEGOTIATION = 'basic/lifecycle#version-negotiation';
const PER_REQUEST = 'basic/versioning#protocol-version-negotiation';
const COMPATIBILITY = 'basic/versioning#backward-compatibility-with-initialization-based-versions';
const MODERN_PAGES = 'https://modelcontextprotocol.io/specification/2026-07-28';

const legacy: readonly Requirement[] = [
  {
    id: 'initialize-result',
    ...LEGACY,
    level: 'MUST',
    says: 'initialize is answered with the capabilities and the name of the server',
    page: INITIALIZATION,
    rule: 'protocol/message-shape',
  },
  {
    id: 'real-version',
    ...LEGACY,
    level: 'MUST',
    says: 'the version in the answer to initialize is a version of the protocol',
    page: NEGOTIATION,
    rule: 'version/real-version',
  },
  {
    id: 'counter-offer',
    ...LEGACY,
    level: 'MUST',
    says: 'a version that the server lacks is answered with one that it has',
    page: NEGOTIATION,
    rule: 'version/counter-offer',
  },
  {
    id: 'latest-offer',
    ...LEGACY,
    level: 'SHOULD',
    says: 'the version offered in place of an unknown one is the latest that the server has',
    page: NEGOTIATION,
    rule: 'version/latest-offer',
  },
  {
    id: 'echo-version',
    ...LEGACY,
    level: 'MUST',
    says: 'a version that the server has is answered with that same version',
    page: NEGOTIATION,
    rule: 'version/echo',
  },
  {
    id: 'out-of-turn',
    ...LEGACY,
    level: 'SHOULD',
    says: 'a request out of turn does not keep the handshake, or what follows it, from working',
    page: INITIALIZATION,
    rule: 'version/out-of-turn',
  },
  {
    id: 'early-ping',
    ...LEGACY,
    level: 'SHOULD',
    says: 'a ping, which a client may send during the handshake, is answered then too',
    page: INITIALIZATION,
    rule: 'version/early-ping',
  },
  {
    id: 'early-message',
    ...LEGACY,
    level: 'SHOULD',
    says: 'until the client says that it is initialized, the server keeps to pings and log messages',
    page: INITIALIZATION,
    rule: 'version/early-message',
  },
  {
    id: 'negotiated-version',
    since: '2025-06-18',
    ...LEGACY,
    level: 'MUST',
    says: 'messages keep to the revision that was agreed',
    page: 'basic/lifecycle#operation',
    rule: 'protocol/message-shape',
  },
  {
    id: 'server-timeouts',
    ...LEGACY,
    level: 'SHOULD',
    says: "the server's own requests time out, and are then cancelled",
    page: {
      '2024-11-05': 'basic/lifecycle#error-handling',
      '2025-03-26': 'basic/lifecycle#timeouts',
    },
    unseen: 'no length is given, so no wait is long enough to show that there is no timeout',
  },
  {
    id: 'survives-discover',
    ...LEGACY,
    level: 'PRACTICE',
    says: 'a client of both eras, which opens with server/discover, gets an error and can go on with initialize',
    page: 'https://github.com/0xMassi/webclaw/issues/107',
    rule: 'version/modern-client',
  },
  {
    id: 'discover-in-both-eras',
    ...LEGACY,
    level: 'MUST',
    says: 'a server that also speaks 2026-07-28 lists that revision in its answer to server/discover',
    page: `${MODERN_PAGES}/server/discover`,
    rule: 'version/modern-client',
  },
];

const modern: readonly Requirement[] = [
  {
    id: 'discover',
    ...MODERN,
    level: 'MUST',
    says: 'server/discover is implemented',
    page: 'server/discover',
    rule: 'version/discover',
  },
  {
    id: 'server-info',
    ...MODERN,
    level: 'SHOULD',
    says: "the _meta of every result has the server's name and version",
    page: 'basic#meta',
    rule: 'version/server-info',
  },
  {
    id: 'supported-versions',
    ...MODERN,
    level: 'MUST',
    says: 'a version that is listed as supported is served',
    page: 'server/discover#discoverresult',
    rule: 'version/supported-versions',
  },
  {
    id: 'extension-names',
    ...MODERN,
    level: 'MUST',
    says: 'the name of an extension is a valid _meta key, and has a prefix',
    page: 'basic/versioning#extension-negotiation',
    rule: 'version/extension-names',
  },
  {
    id: 'extension-fallback',
    ...MODERN,
    level: 'MUST',
    says: 'a client without an extension gets the core behaviour or an error',
    page: 'basic/versioning#extension-negotiation',
    unseen: 'only the extension says what its behaviour is',
  },
  {
    id: 'unsupported-version',
    ...MODERN,
    level: 'MUST',
    says: 'a request in a version that the server lacks gets error -32022 with the versions that it has, over HTTP with status 400',
    page: PER_REQUEST,
    rule: 'version/unsupported',
  },
  {
    id: 'name-versions-to-legacy',
    ...MODERN,
    level: 'SHOULD',
    says: 'a server without initialize names its versions when it refuses that request',
    page: COMPATIBILITY,
    rule: 'version/legacy-client',
  },
  {
    id: 'stateless',
    ...MODERN,
    level: 'MUST',
    says: 'a request with the required _meta is served whatever did or did not come before it',
    page: 'basic#statelessness',
    rule: 'version/stateless',
  },
  {
    id: 'required-meta',
    ...MODERN,
    level: 'MUST',
    says: 'a request without the version or the capabilities in its _meta gets error -32602, over HTTP with status 400',
    page: 'basic#meta',
    rule: 'version/required-meta',
  },
  {
    id: 'malformed-meta',
    ...MODERN,
    level: 'MUST',
    says: 'a malformed request is answered or dropped, and later ones are served all the same',
    page: 'basic#statelessness',
    rule: 'version/malformed-meta',
  },
  {
    id: 'missing-capability',
    ...MODERN,
    level: 'MUST',
    says: 'a request that needs a capability which the client has not declared gets error -32021 that names it, over HTTP with status 400',
    page: 'basic#meta',
    rule: 'version/missing-capability',
  },
  {
    id: 'client-info-unused',
    ...MODERN,
    level: 'SHOULD',
    says: 'clientInfo decides neither behaviour nor access',
    page: 'basic#meta',
    unseen: 'the names that a server might treat differently are not known',
  },
];

export const versionRequirements: readonly Requirement[] = [...legacy, ...modern];
