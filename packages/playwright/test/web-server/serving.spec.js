import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from '@mcp-assay/playwright';

const read = async (url, options) => (await fetch(url, options)).text();

test('has default pages under both prefixes, and nothing else', async ({ server }) => {
  expect(new URL(server.prefix).origin).not.toBe(new URL(server.crossOriginPrefix).origin);
  for (const prefix of [server.prefix, server.crossOriginPrefix]) {
    expect(await read(`${prefix}hello-world`)).toContain('<title>Title</title>');
    const statuses = ['', 'favicon.ico', 'other'].map((path) => fetch(prefix + path));
    expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([200, 200, 404]);
  }
  expect(await read(server.helloWorld)).toContain('Hello, world!');
});

test('listens on loopback only, and holds the port on both its addresses', async ({ server }) => {
  server.route('/', ({ socket }, response) => response.end(socket.server.address().address));
  expect(await read(server.crossOriginPrefix)).toBe('127.0.0.1');
  expect(['127.0.0.1', '::1']).toContain(await read(server.prefix));
  await expect(once(createServer().listen(server.port, '::1'), 'listening')).rejects.toThrow();
});

test('setContent serves HTML with one doctype, and anything else as it is', async ({ server }) => {
  server.setContent('/é page', '<p>é');
  server.setContent('/own', '<!doctype html><p>');
  server.setContent('/own?raw', new Uint8Array([65]), 'image/png');
  const page = await fetch(`${server.prefix}é page?any=query`);
  expect(page.headers.get('content-type')).toBe('text/html; charset=utf-8');
  expect(await page.text()).toBe('<!DOCTYPE html><p>é');
  expect(await read(`${server.prefix}own`)).toBe('<!doctype html><p>');
  expect(await read(`${server.prefix}own?raw`)).toBe('A');
  expect(() => server.setContent('page', '')).toThrow('starts with /, but got "page"');
});

test('redirects, and adds headers to the named path only', async ({ server }) => {
  server.redirect('/old', '/hello-world');
  server.setCSP('/hello-world', "default-src 'none'");
  server.setExtraHeaders('/hello-world', { 'X-One': '1' });
  const { url, headers } = await fetch(`${server.prefix}old`);
  expect(url).toBe(server.helloWorld);
  expect(headers.get('content-security-policy')).toBe("default-src 'none'");
  expect(headers.get('x-one')).toBe('1');
  expect((await fetch(server.prefix)).headers.has('x-one')).toBe(false);
});

test('a wait and a route both get the whole body of a request', async ({ server }) => {
  const body = 'é'.repeat(500_000);
  server.route('/echo', async (request, response) => response.end(await text(request)));
  const waits = [server.waitForRequest('/echo'), server.waitForRequest('/echo?a=1')];
  expect(await read(`${server.prefix}echo?a=1`, { method: 'POST', body })).toBe(body);
  for (const request of await Promise.all(waits)) expect(String(request.body)).toBe(body);
  expect(server.requests.map(({ url }) => url)).toEqual(['/echo?a=1']);
});

test('a wait that runs out says what came instead', async ({ server }) => {
  const wait = (path) => server.waitForRequest(path, { timeout: 10 });
  await expect(wait('/a')).rejects.toThrow('within 10 ms; the web server got no request at all');
  await read(`${server.prefix}b`);
  await expect(wait('/a')).rejects.toThrow('/a came within 10 ms; the web server got GET /b');
  await expect(wait('/b')).rejects.toThrow('one came earlier');
});

test.describe.serial('between tests', () => {
  let left;

  test('one leaves a route, headers, a connection and a wait behind', async ({ server }) => {
    server.setContent('/', 'changed');
    server.setContent('/left', 'left');
    server.setCSP('/', 'sandbox');
    const socket = connect(server.port, '127.0.0.1').on('error', () => {});
    const closed = new Promise((resolve) => socket.resume().on('close', resolve));
    await once(socket, 'connect');
    expect(await read(server.prefix)).toContain('changed');
    left = { port: server.port, closed, wait: server.waitForRequest('/never').catch(String) };
  });

  test('the next finds none of them, on the same port', async ({ server }) => {
    expect([server.port, server.requests]).toEqual([left.port, []]);
    await left.closed;
    expect(await left.wait).toContain('no request for /never came before the test ended');
    const home = await fetch(server.prefix);
    expect(home.headers.has('content-security-policy')).toBe(false);
    expect(await home.text()).not.toContain('changed');
    expect((await fetch(`${server.prefix}left`)).status).toBe(404);
  });
});

test('httpsServer is trusted only by who is given its certificate', async ({ httpsServer }) => {
  const { prefix, crossOriginPrefix, certificate, certificateFile } = httpsServer;
  httpsServer.setContent('/', 'safe', 'text/plain');
  const program = `for (const url of process.argv.slice(1)) console.log(await (await fetch(url)).text())`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', program, prefix, crossOriginPrefix],
    { env: { ...process.env, NODE_EXTRA_CA_CERTS: certificateFile } },
  );
  expect(stdout).toBe('safe\nsafe\n');
  await expect(fetch(prefix)).rejects.toMatchObject({
    cause: { code: expect.stringContaining('SELF_SIGNED') },
  });
  expect(new X509Certificate(certificate).ca).toBe(false);
});
