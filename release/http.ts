import { Refusal } from './refusal.js';

/** A GET with a time limit, whose failure names the address. */
export async function get(
  url: URL | string,
  headers: Record<string, string> = {},
): Promise<Response> {
  try {
    return await fetch(url, { headers, signal: AbortSignal.timeout(120_000) });
  } catch (error) {
    const { cause, message } = error as Error;
    throw new Refusal(`cannot reach ${url}: ${cause instanceof Error ? cause.message : message}`);
  }
}

export function expectOk(response: Response): Response {
  if (response.ok) return response;
  throw new Refusal(`${response.url} answered with status ${response.status}`);
}
