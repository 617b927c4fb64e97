// The engine queries that several views share, for the current workspace.

import { backgroundEngine, interactiveEngine } from "../engine/client";
import { Query } from "../engine/query";
import { debouncedRules } from "./rules";
import { workspace } from "./store";

/** The computed values that the picture needs, in addition to the facts. */
const PICTURE_VALUES = ["casualties"];

const catalogueQuery = new Query(backgroundEngine, "catalogue");
const groupsQuery = new Query(interactiveEngine, "groups");
const fieldsQuery = new Query(interactiveEngine, "form");
const resolveQuery = new Query(interactiveEngine, "resolve");

export function getCatalogue() {
  const { lastSuccess, errors } = catalogueQuery.get({});
  // The Stop button cancels every request, but the menus need this one.
  if (errors[0]?.code === "stopped") catalogueQuery.retryIfFailed();
  return lastSuccess;
}

export const getGroups = () => groupsQuery.get({ rules: debouncedRules() }).lastSuccess ?? [];
export const getFields = () => fieldsQuery.get({ rules: debouncedRules() }).lastSuccess ?? [];
export const getResolution = () =>
  resolveQuery.get({ rules: debouncedRules(), combat: workspace.combat, also: PICTURE_VALUES });
