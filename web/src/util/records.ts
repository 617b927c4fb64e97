// Safe access to objects whose keys are typed by users, and so may be "constructor" or "__proto__".

/** Reads an own property, ignoring inherited ones. */
export function getOwn<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Writes an own property, or deletes it if `value` is undefined. */
export function setOwn(record: Record<string, unknown>, key: string, value: unknown): void {
  if (value === undefined) Reflect.deleteProperty(record, key);
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

/** JSON with the keys of every object sorted, so that equal values give equal text. */
export const canonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
