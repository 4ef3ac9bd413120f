import { valueAt, type Json, type Path } from '../json/value.js';

/** A JSON Pointer as a path. Only `root` can tell the index 0 from the key "0". */
export function pointerPath(pointer: string, root: Json): Path {
  let value: Json | undefined = root;
  return pointer
    .split('/')
    .slice(1)
    .map((part) => {
      const name = part.replaceAll('~1', '/').replaceAll('~0', '~');
      const key = Array.isArray(value) && /^\d+$/.test(name) ? Number(name) : name;
      value = valueAt(value, key);
      return key;
    });
}
