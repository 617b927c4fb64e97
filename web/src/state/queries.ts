// What several views ask about the work in sight.

import { PICTURE_VALUES } from "../picture/blocks";
import { workspace } from "./store";
import { interactiveEngine, backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import { debouncedRules } from "./debounced-rules";

const queries = {
  catalogue: new Query(backgroundEngine, "catalogue"),
  groups: new Query(interactiveEngine, "groups"),
  form: new Query(interactiveEngine, "form"),
  resolve: new Query(interactiveEngine, "resolve"),
};

export function getCatalogue() {
  const { last, errors } = queries.catalogue.get({});
  // Stop is meant for other work, and the menus cannot do without this.
  if (errors[0]?.code === "stopped") queries.catalogue.retry();
  return last;
}

export const getGroups = () => queries.groups.get({ rules: debouncedRules() }).last ?? [];
export const getFields = () => queries.form.get({ rules: debouncedRules() }).last ?? [];
export const getResolution = () =>
  queries.resolve.get({ rules: debouncedRules(), combat: workspace.combat, also: PICTURE_VALUES });
