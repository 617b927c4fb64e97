// Safe access to objects whose keys are typed by users, and so may be "constructor" or "__proto__".

/** Reads an own property, ignoring inherited ones. */
export function getOwn<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Writes an own property, or deletes it if `value` is undefined. */
export function setOwn(record: Record<string, unknown>, key: string, value: unknown): void {
  if (value === undefined) Reflect.deleteProperty(record, key);
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}
