// Asks the engine which games there are, and which game some rules belong to.

import type { RuleChoice } from "../data/documents";
import type { Result } from "../data/problem";
import { backgroundEngine, interactiveEngine } from "../engine/client";
import type { Game } from "../engine/protocol";
import { Query, type QueryState } from "../engine/query";
import type { Catalogue } from "../engine/results";
import type { Place } from "./place";
import { selectRules, settledRules } from "./rules";
import { sampleFiles } from "./sample-files";

const catalogueQuery = new Query(backgroundEngine, "catalogue");
const gameQueries = new Map<Place["view"], Query<"game">>();

export function getCatalogue(): Catalogue {
  const { lastSuccess, errors } = catalogueQuery.get({});
  // The Stop button cancels every request, but the menus need this one.
  if (errors[0]?.code === "stopped") catalogueQuery.retryIfFailed();
  return lastSuccess ?? { rulesets: [], cookbook: [] };
}

/** Each view has a query of its own, because the desk needs the table's game as well. */
export function getGameOf(view: Place["view"], choice: RuleChoice): QueryState<Game> {
  const query = gameQueries.get(view) ?? new Query(interactiveEngine, "game");
  gameQueries.set(view, query);
  return query.get({ rules: settledRules(choice), files: sampleFiles });
}

export const describeGame = (choice: RuleChoice): Promise<Result<Game>> =>
  interactiveEngine.request("game", { rules: selectRules(choice), files: sampleFiles });
