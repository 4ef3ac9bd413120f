import type { Release } from '../channels/channel.js';
import { expectOk, get } from '../http.js';
import { setting } from '../settings.js';

const accept = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
].join(', ');

/** Whether anyone can pull the version's image, as the MCP Registry does to read its label. */
export async function imageIsPublic({ settings, version, loopback }: Release): Promise<boolean> {
  const origin = `${loopback ? 'http' : 'https'}://${setting(settings, 'containerRegistry')}`;
  const url = `${origin}/v2/${setting(settings, 'imageName')}/manifests/${version}`;
  let response = await get(url, { accept });
  if (response.status === 401) {
    const token = await anonymousToken(response.headers.get('www-authenticate') ?? '');
    if (token) response = await get(url, { accept, authorization: `Bearer ${token}` });
  }
  return ![401, 403, 404].includes(response.status) && expectOk(response).ok;
}

/** Even a public image is served only with a token, which the challenge says where to get. */
async function anonymousToken(challenge: string): Promise<string | undefined> {
  const pairs = [...challenge.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, value]);
  const { realm, service = '', scope = '' } = Object.fromEntries(pairs) as Record<string, string>;
  if (!/^bearer /i.test(challenge) || !realm) return undefined;
  const response = await get(`${realm}?${new URLSearchParams({ service, scope })}`);
  if (!response.ok) return undefined;
  const answer = (await response.json()) as { token?: string; access_token?: string };
  return answer.token ?? answer.access_token;
}
