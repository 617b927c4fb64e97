// Formats numbers and names as text, in the same way as the `rankfile` command.

/** Never rounds an unlikely event to 0% or a likely one to 100%. */
export function formatPercent(chance: number): string {
  if (chance <= 0) return "0%";
  if (chance >= 0.9999999999) return "100%";
  if (chance < 0.0005) return "<0.1%";
  return chance >= 0.9995 ? ">99.9%" : `${(chance * 100).toFixed(1)}%`;
}

/** A whole percentage, for a chart. It never rounds to 0 or 100 what is neither. */
export function formatWholePercent(chance: number): string {
  const whole = Math.round(chance * 100);
  if (whole === 0) return chance < 1e-10 ? "0" : "<1";
  return whole === 100 && chance < 0.9999999999 ? ">99" : `${whole}`;
}

/** A change in a chance, as signed percentage points. */
export const formatPoints = (change: number): string =>
  `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;

export const formatAverage = (average: number): string => average.toFixed(2).replace(/\.00$/, "");
export const formatSigned = (points: number): string =>
  points > 0 ? `+${points}` : `${points}`.replace("-", "−");
/** For example, "1 error" or "2 errors". */
export const formatCount = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;
export const underscoresToSpaces = (name: string): string => name.replaceAll("_", " ");
export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A smaller chance, or change in a chance, would round to 0.0%. */
export const MIN_VISIBLE_CHANCE = 0.0005;
