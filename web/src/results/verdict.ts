// Says who won the round, in the same words as the `rankfile` command.

import type { ScoreSheet } from "../engine/results";

export function formatVerdict({ scored, winner, margin }: ScoreSheet): string {
  if (!scored) return "These rules keep no score";
  if (winner === null) return "The round is a draw";
  return margin > 0 ? `${winner} win by ${margin}` : `${winner} win`;
}
