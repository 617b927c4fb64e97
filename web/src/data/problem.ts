// Errors and warnings, in the shape that the engine reports them.

export interface SourcePlace {
  file: string;
  line: number;
  column: number;
  label: string;
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  places: SourcePlace[];
}

/** A value, or the errors that prevented it. */
export type Result<T> = { value: T; errors?: undefined } | { value?: undefined; errors: Problem[] };

/** Creates an error that comes from the page rather than from the engine. */
export function pageError(code: string, message: string, help: string): Problem {
  return { severity: "error", code, message, help, places: [] };
}
