import { describe, test } from 'vitest';
import { goServer, python } from '../../scripts/sdk-examples.js';
import { example, expectCleanPass, notes, sdkStories } from '../support/real-servers.js';

describe.concurrent.each([
  ['Python', [python, example('notes-python/server.py')]],
  ['Go', [goServer]],
])('the %s SDK', (_, command) => {
  for (const transport of ['stdio', 'http'] as const) {
    test.each(sdkStories)(`passes %s over ${transport}`, async (stories) => {
      await expectCleanPass(example(stories), await notes(command, transport));
    });
  }
});
