// Formats numbers and names as text, in the same way as the `rankfile` command.

/** Never rounds an unlikely event to 0% or a likely one to 100%. */
export function formatPercent(chance: number): string {
  if (chance <= 0) return "0%";
  if (chance >= 0.9999999999) return "100%";
  if (chance < 0.0005) return "<0.1%";
  return chance >= 0.9995 ? ">99.9%" : `${(chance * 100).toFixed(1)}%`;
}

export const formatAverage = (average: number) => average.toFixed(2).replace(/\.00$/, "");
export const formatSigned = (points: number) => (points > 0 ? `+${points}` : `${points}`.replace("-", "−"));
/** For example, "1 error" or "2 errors". */
export const formatCount = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const underscoresToSpaces = (name: string) => name.replaceAll("_", " ");
export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
