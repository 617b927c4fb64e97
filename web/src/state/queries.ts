// The engine queries that several views share, for the current workspace.

import { backgroundEngine, interactiveEngine } from "../engine/client";
import type { Game } from "../engine/protocol";
import { Query } from "../engine/query";
import { debouncedRules } from "./rules";
import { sampleFiles } from "./sample-files";
import { workspace } from "./store";

const catalogueQuery = new Query(backgroundEngine, "catalogue");
const groupsQuery = new Query(interactiveEngine, "groups");
const gameQuery = new Query(interactiveEngine, "game");
const fieldsQuery = new Query(interactiveEngine, "form");
const resolveQuery = new Query(interactiveEngine, "resolve");

export function getCatalogue() {
  const { lastSuccess, errors } = catalogueQuery.get({});
  // The Stop button cancels every request, but the menus need this one.
  if (errors[0]?.code === "stopped") catalogueQuery.retryIfFailed();
  return lastSuccess;
}

export const getGroups = () => groupsQuery.get({ rules: debouncedRules() }).lastSuccess ?? [];
export const getGame = (): Game | undefined =>
  gameQuery.get({ rules: debouncedRules(), files: sampleFiles }).lastSuccess;
export const getFields = () => fieldsQuery.get({ rules: debouncedRules() }).lastSuccess ?? [];
export const getResolution = () => resolveQuery.get({ rules: debouncedRules(), combat: workspace.combat });
