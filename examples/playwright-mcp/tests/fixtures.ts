import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from '@mcp-assay/playwright';
import { chromium, type Page } from '@playwright/test';
import settings from '../browser.json' with { type: 'json' };
import { findChromium } from '../chromium.js';

export { expect };

export const test = base.extend<{ runningBrowser: { endpoint: string; page: Page } }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
  runningBrowser: async ({}, use, info) => {
    const profile = info.outputPath('profile');
    // With port 0 the system picks a free one, and Chromium writes it into the profile.
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: findChromium(),
      args: [...settings.browser.launchOptions.args, '--remote-debugging-port=0'],
    });
    const port = () => readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n')[0];
    await expect(() => expect(port()).toMatch(/^\d+$/)).toPass({ timeout: 30_000 });
    const page = context.pages()[0] ?? (await context.newPage());
    await use({ endpoint: `http://127.0.0.1:${port()}`, page });
    await context.close();
  },
});
