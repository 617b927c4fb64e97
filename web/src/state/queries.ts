// What several views ask about the work in sight.

import { READINGS } from "../picture/blocks";
import { work } from "./store";
import { quick, slow } from "../engine/client";
import { Query } from "../engine/query";
import { settled } from "./debounced-rules";

const queries = {
  catalogue: new Query(slow, "catalogue"),
  groups: new Query(quick, "groups"),
  form: new Query(quick, "form"),
  resolve: new Query(quick, "resolve"),
};

export function catalogue() {
  const { last, errors } = queries.catalogue.get({});
  // Stop is meant for other work, and the menus cannot do without this.
  if (errors[0]?.code === "stopped") queries.catalogue.retry();
  return last;
}

export const groups = () => queries.groups.get({ rules: settled() }).last ?? [];
export const fields = () => queries.form.get({ rules: settled() }).last ?? [];
export const resolved = () => queries.resolve.get({ rules: settled(), combat: work.combat, also: READINGS });
