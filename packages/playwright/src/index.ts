import { test as mcpTest } from './fixtures/test.js';
import { checkFixtures, type CheckFixtures } from './matchers/check-fixture.js';
import { fuzzFixtures, type FuzzFixtures } from './matchers/fuzz-fixture.js';
import { contractFixtures, type ContractFixtures } from './matchers/contract-fixture.js';
import { webServerFixtures, type WebServerFixtures } from './web-server/fixtures.js';

export type { ServerDescription } from '@mcp-assay/core';
export { testRules, type RulesOptions } from './declare/rules.js';
export { testStories, type StoriesOptions } from './declare/stories.js';
export type { ClientOptions, StartClient, StartedClient } from './fixtures/client.js';
export type { Mcp, McpStartOptions } from './fixtures/mcp.js';
export type { ServerHandle, StartOptions } from './fixtures/running.js';
export type { McpFixtures, McpOptions } from './fixtures/test.js';
export type { CheckReport } from './matchers/check-fixture.js';
export type { ContractReport } from './matchers/contract-fixture.js';
export type { ExpectedResponse } from './matchers/response.js';
export { expect } from './matchers/table.js';
export type { WebRequest } from './web-server/request.js';
export type { HttpsWebServer, RouteHandler, WebServer } from './web-server/web-server.js';

export const test = mcpTest
  .extend<CheckFixtures>(checkFixtures)
  .extend<FuzzFixtures>(fuzzFixtures)
  .extend<ContractFixtures>(contractFixtures)
  .extend<WebServerFixtures>(webServerFixtures);
