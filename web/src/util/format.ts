// Figures and names in the words that the command uses.

import type { ScoreSheet } from "../engine/results";

/** Never rounds a small chance to "impossible" or a large one to "certain". */
export function formatPercent(chance: number): string {
  if (chance <= 0) return "0%";
  if (chance >= 0.9999999999) return "100%";
  if (chance < 0.0005) return "<0.1%";
  return chance >= 0.9995 ? ">99.9%" : `${(chance * 100).toFixed(1)}%`;
}

export const formatAverage = (figure: number) => figure.toFixed(2).replace(/\.00$/, "");
export const formatSigned = (points: number) => (points > 0 ? `+${points}` : `${points}`.replace("-", "−"));
export const underscoresToSpaces = (name: string) => name.replaceAll("_", " ");
export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const formatCount = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function formatVerdict({ scored, winner, margin }: ScoreSheet): string {
  if (!scored) return "These rules keep no score";
  if (winner === null) return "The round is a draw";
  return margin > 0 ? `${winner} win by ${margin}` : `${winner} win`;
}

/** Splits a place such as `club.rules:4`. */
export function parseLocation(place: string): { file: string; line: number } {
  const colon = place.lastIndexOf(":");
  return { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) };
}
