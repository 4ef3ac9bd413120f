/** Splits a stream into lines. One that is longer than `limit` is not kept, and comes as nothing. */
export function splitLines(
  limit: number,
  take: (line: string | undefined) => void,
): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    size += part.length;
    if (size > limit) parts = [];
    else parts.push(part);
  };
  return (chunk) => {
    let start = 0;
    for (let end; (end = chunk.indexOf('\n', start)) !== -1; start = end + 1) {
      keep(chunk.subarray(start, end));
      const line = size > limit ? undefined : Buffer.concat(parts).toString();
      [parts, size] = [[], 0];
      take(line);
    }
    keep(chunk.subarray(start));
  };
}
