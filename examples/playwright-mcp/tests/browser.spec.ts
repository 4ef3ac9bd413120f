import { expect, test } from './fixtures.js';

const PAGE = `<title>Order</title>
<button onclick="this.textContent = 'Sent'; fetch('/order', { method: 'POST' })">Send</button>`;

const click = { name: 'browser_click', arguments: { element: 'Send button', target: 'e2' } };

test('opens a page and clicks its button', { tag: '@smoke' }, async ({ client, server }) => {
  server.setContent('/', PAGE);
  server.setContent('/order', 'ok', 'text/plain');

  const url = server.prefix;
  expect(await client.callTool({ name: 'browser_navigate', arguments: { url } })).toHaveResponse({
    sections: {
      'Ran Playwright code': `await page.goto('${url}');`,
      Page: expect.stringContaining('Page Title: Order'),
      Snapshot: '- button "Send" [ref=e2]',
    },
  });

  const ordered = server.waitForRequest('/order', { timeout: 60_000 });
  expect(await client.callTool(click)).toHaveResponse({
    sections: {
      'Ran Playwright code': `await page.getByRole('button', { name: 'Send' }).click();`,
      Snapshot: expect.stringContaining('button "Sent"'),
    },
  });
  expect((await ordered).method).toBe('POST');
});

test(
  'attaches to a running browser over CDP',
  { tag: '@smoke' },
  async ({ startClient, server, runningBrowser }) => {
    const { endpoint, page } = runningBrowser;
    server.setContent('/', PAGE);
    await page.goto(server.prefix);

    const { client } = await startClient({ args: ['--cdp-endpoint', endpoint] });
    expect(await client.callTool({ name: 'browser_snapshot', arguments: {} })).toHaveResponse({
      sections: { Snapshot: '- button "Send" [ref=e2]' },
    });
    await client.callTool(click);
    await expect(page.getByRole('button')).toHaveText('Sent');
  },
);

test('says when there is nothing to click', async ({ client, server }) => {
  server.setContent('/', '<title>Empty</title>');
  await client.callTool({ name: 'browser_navigate', arguments: { url: server.prefix } });
  expect(await client.callTool(click)).toHaveResponse({
    isError: true,
    sections: { Error: expect.stringContaining('e2') },
  });
});

test('attaches a screenshot', async ({ client, server }) => {
  await client.callTool({ name: 'browser_navigate', arguments: { url: server.helloWorld } });
  expect(await client.callTool({ name: 'browser_take_screenshot', arguments: {} })).toHaveResponse({
    sections: { Result: expect.stringContaining('.png)') },
    attachments: [expect.objectContaining({ type: 'image', mimeType: 'image/png' })],
  });
});
