import { fileURLToPath } from 'node:url';
import type { McpOptions } from '@mcp-assay/playwright';
import { defineConfig } from '@playwright/test';
import { findChromium } from './chromium.js';

const settings = fileURLToPath(new URL('browser.json', import.meta.url));
// The server starts in the test's output folder, so each test has a profile of its own.
const flags = ['--config', settings, '--user-data-dir', 'server-profile'];
const image = process.env.PLAYWRIGHT_MCP_TEST_IMAGE;

/** The first call also starts the browser. */
const timeout = '60s';

const local = {
  timeout,
  command: [
    ...['node', 'node_modules/@playwright/mcp/cli.js', ...flags],
    ...['--executable-path', findChromium()],
    // Chromium's sandbox does not start as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ],
};
const inContainer = { image, timeout, command: flags, mounts: [settings] };

export default defineConfig<McpOptions>({
  testDir: 'tests',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  projects: [
    { name: 'local', use: { mcpServer: local } },
    ...(image ? [{ name: 'container', grep: /@smoke/, use: { mcpServer: inContainer } }] : []),
  ],
});
