// "Change this": writes the amendment of a rule into a pack, and opens that at the desk.

import { packDoc } from "../data/documents";
import { isBundle, isOwnPack } from "../data/packs";
import type { Result } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { PickedRule, ResponseBody } from "../engine/protocol";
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
  const write = (pack: string): Promise<Result<ResponseBody<"amend">>> =>
    interactiveEngine.request("amend", { rules: selectRules(rules), pack, rule, combat });
  const isForTable = pinnedPack() === undefined;
  const wanted = pinnedPack() ?? rules.names.findLast(isOwnPack);
  // A bundle is not for editing, and a pack cannot amend the rules of one that it does not extend.
  const inUse = entriesOf("pack").find(({ doc }) => doc.name === wanted && !isBundle(doc.text));
  const addition = inUse && (await write(inUse.doc.name));
  const existing = addition?.value && inUse;
  const name = existing?.doc.name ?? freePackName(NEW_PACK);
  const { value, errors } = addition?.value ? addition : await write(name);
  if (errors) {
    showErrorAlert(`“${title}” cannot be changed from here`, errors);
    return undefined;
  }
  releaseRules();
  changeLibrary({ label: `Wrote “${title}” into ${name}, for you to change`, announce: true }, (draft) => {
    const withPack = { ...rules, names: [...new Set([...rules.names, name])] };
    const id = existing?.id ?? draft.add(packDoc({ name, text: "" }));
    Object.assign(draft.get(id, "pack") ?? {}, { text: value.text, rules: structuredClone(withPack) });
    const table = isForTable ? draft.get(openEntry("combat")?.id ?? "", "combat") : undefined;
    if (table) table.rules = withPack;
    if (place.view !== "desk") tryOn(undefined);
    goTo({ view: "desk", pack: id });
  });
  return value.line;
}
