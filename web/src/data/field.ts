// The engine's description of a fact or outcome, from which the form builds a control.

import type { FactValue, OwnerKind } from "./combat";

export interface Field {
  key: string;
  title: string;
  /** The other names that it can be found by. */
  also_called: string[];
  /** Help text. */
  text: string | null;
  owner: OwnerKind;
  /** Its type. A `target` is a score to roll, such as 4+. A `unit` is the name of a unit, and so on. */
  kind: "flag" | "number" | "target" | "dimensions" | "choice" | OwnerKind;
  list: boolean;
  low: number | null;
  high: number | null;
  /** Whether a number may be given as dice, such as `D6`. */
  dice: boolean;
  /** The options of a `choice`. */
  options: string[];
  /** Its default, if that is the same in every combat. */
  default: FactValue | null;
  /** Whether it has a default, either constant or computed. */
  optional: boolean;
  /** Set for a relation, which has one value for each other unit, fighter or side. */
  per: OwnerKind | null;
  /** Whether the relation has the same value from both ends. */
  mutual: boolean;
  /** If false, a fighter that does not state this fact inherits it from its unit. */
  own: boolean;
  /** Whether it records something that happened in the round, such as wounds taken. */
  outcome: boolean;
  /** Whether the rules mark it `common`, to be shown without expanding "More". */
  common: boolean;
  /** Whether a pack or an optional rule adds it. Such fields are shown with the common ones. */
  on_trial: boolean;
  /** Whether the form should ask for it: some rule reads it, and it is not book-keeping. */
  offered: boolean;
}
