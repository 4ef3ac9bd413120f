import { isUtf8 } from 'node:buffer';
import type { Problem } from '../diagnostic/problem.js';
import { positionIn } from './section.js';

const SAVE_AS_UTF8 = 'save the file as UTF-8';
// eslint-disable-next-line no-control-regex -- these are what it looks for
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f]/;

/** Without byte order marks, which joined files have in the middle too, and with `\n` line ends. */
export function normalise(text: string): string {
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  return lines.includes('\ufeff') ? lines.replace(/(^|\n)\ufeff+/g, '$1') : lines;
}

export function decode(bytes: Buffer, file: string): string | Problem {
  const order = utf16Order(bytes);
  const text = order ? decodeUtf16(bytes, order) : bytes.toString();
  const broken = order ? firstBrokenUtf16(bytes, text) : firstBrokenUtf8(bytes, text);
  if (broken === -1) return text;

  const clean = normalise(text);
  if (clean.includes('\0')) return binary(file);
  const offset = normalise(text.slice(0, broken)).length;
  return {
    code: 'file-encoding',
    message: `the file is not valid ${order ? 'UTF-16' : 'UTF-8'}`,
    position: positionIn({ file, text: clean, firstLine: 1 }, offset),
    hint: SAVE_AS_UTF8,
  };
}

/** YAML allows no raw control character but tabs and line breaks. */
export function findControlCharacter(text: string, file: string): Problem | undefined {
  const offset = text.search(CONTROL);
  if (offset === -1) return undefined;
  if (text.includes('\0')) return binary(file);
  const escape = `\\u${text.charCodeAt(offset).toString(16).padStart(4, '0')}`;
  return {
    code: 'file-encoding',
    message: `the file holds the control character ${escape}`,
    position: positionIn({ file, text, firstLine: 1 }, offset),
    hint: `remove it, or write it as "${escape}" in double quotes`,
  };
}

function binary(file: string): Problem {
  return {
    code: 'file-binary',
    message: 'the file is not text: it holds zero bytes',
    position: { file, line: 1, column: 1 },
    hint: `if it is meant to be YAML, ${SAVE_AS_UTF8}`,
  };
}

type ByteOrder = 'little' | 'big';

function utf16Order(bytes: Buffer): ByteOrder | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  const head = bytes.subarray(0, 4096);
  if (!head.includes(0)) return undefined;
  // YAML goes by an ASCII first character, but a file may open with a key in any script.
  for (const sign of [/:[ \r\n]/, /^[\t\n\r -~]/]) {
    const order = (['little', 'big'] as const).find((it) => sign.test(decodeUtf16(head, it)));
    if (order) return order;
  }
  return undefined;
}

function decodeUtf16(bytes: Buffer, order: ByteOrder): string {
  const pairs = bytes.subarray(0, bytes.length - (bytes.length % 2));
  return (order === 'big' ? Buffer.from(pairs).swap16() : pairs).toString('utf16le');
}

function firstBrokenUtf16(bytes: Buffer, text: string): number {
  const loneSurrogate = text.search(/\p{Cs}/u);
  return loneSurrogate === -1 && bytes.length % 2 === 1 ? text.length : loneSurrogate;
}

function firstBrokenUtf8(bytes: Buffer, text: string): number {
  if (isUtf8(bytes)) return -1;
  // The file may also hold real replacement characters; only those survive a round trip.
  const again = Buffer.from(text);
  let same = 0;
  while (same < bytes.length && bytes[same] === again[same]) same += 1;
  return again.toString('utf8', 0, same + 1).length - 1;
}
