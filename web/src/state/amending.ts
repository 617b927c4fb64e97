// "Change this": writes the amendment of a rule into a pack, and opens that at the desk.

import { packDoc } from "../data/documents";
import { isOwnPack, isPackName } from "../data/packs";
import { interactiveEngine } from "../engine/client";
import type { PickedRule } from "../engine/protocol";
import { freePackName } from "./adding";
import { changeLibrary } from "./changes";
import { pinnedPack } from "./choosing";
import { entriesOf } from "./library";
import { showErrorAlert } from "./notifications";
import { goTo, openEntry, place } from "./place";
import { releaseRules, selectRules } from "./rules";
import { subject, tryOn } from "./subject";

const NEW_PACK = "house_rules.rules";

/** Amends the pack on the desk, or the last one in force, or else a new one. Returns the line to edit. */
export async function amendRule(rule: PickedRule, title: string): Promise<number | undefined> {
  const { rules, combat } = subject();
  const isAtDesk = place.view === "desk";
  const wanted = pinnedPack() ?? rules.names.findLast(isOwnPack);
  // A bundle is sealed, so its amendments go in a pack that extends it.
  const existing = entriesOf("pack").find(
    ({ doc }) => doc.name === wanted && !/^bundled file "/m.test(doc.text),
  );
  const name = existing?.doc.name ?? freePackName(NEW_PACK);
  const request = { rules: selectRules(rules), pack: name, rule, combat };
  const { value, errors } = await interactiveEngine.request("amend", request);
  if (errors) {
    showErrorAlert(`“${title}” cannot be changed from here`, errors);
    return undefined;
  }
  releaseRules();
  changeLibrary({ label: `Wrote a change to “${title}” in ${name}`, announce: true }, (draft) => {
    // A new pack extends the others, so it stands for them all.
    const withPack = {
      ...rules,
      names: existing ? rules.names : [...rules.names.filter((it) => !isPackName(it)), name],
    };
    const id = existing?.id ?? draft.add(packDoc({ name, text: "" }));
    Object.assign(draft.get(id, "pack") ?? {}, { text: value.text, rules: structuredClone(withPack) });
    const table = isAtDesk && wanted ? undefined : draft.get(openEntry("combat")?.id ?? "", "combat");
    if (table) table.rules = withPack;
    if (!isAtDesk) tryOn(undefined);
    goTo({ view: "desk", pack: id });
  });
  return value.line;
}
