// Opens and saves files in the command's formats: combats as TOML or JSON, and packs as .rules.

import { pageError, type Problem } from "../data/problem";
import { MAX_BYTES, type Pack, type TextFile, type Workspace } from "../data/workspace";
import { interactiveEngine } from "../engine/client";
import { hideErrorAlert, showErrorAlert } from "./notifications";
import { activeRules } from "./rules";
import { updateWithUndo, workspace } from "./store";

const isPack = (file: File) => /\.rules$/i.test(file.name);

/** Opens packs first, because a combat may name one. Stops at the first file that fails. */
export async function openFiles(files: File[]): Promise<void> {
  hideErrorAlert();
  for (const file of [...files.filter(isPack), ...files.filter((file) => !isPack(file))]) {
    const errors = await openFile(file);
    if (errors) {
      showErrorAlert(`${file.name} did not open`, errors);
      return;
    }
  }
}

/** Returns the errors if it fails. */
async function openFile(file: File): Promise<Problem[] | undefined> {
  const { name } = file;
  const help = "choose a combat (.toml or .json) or a pack (.rules)";
  if (file.size > MAX_BYTES) {
    return [pageError("limit", `it is larger than the limit of ${MAX_BYTES >> 20} MiB`, help)];
  }
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) return [pageError("unreadable", "the browser cannot read it", help)];
  const bytes = [...new Uint8Array(buffer)];
  const { value: text, errors } = await interactiveEngine.request("decode", { name, bytes });
  if (errors) return errors;
  if (!isPack(file)) return openCombat({ name, text });
  updateWithUndo(`Opened ${name}.`, (draft) =>
    setPack(draft, { name: name.replace(/rules$/i, "rules"), text }),
  );
  return undefined;
}

/** Shows a combat under the rules that it names, or else the active rules. Returns the errors if it fails. */
export async function openCombat(file: TextFile): Promise<Problem[] | undefined> {
  const rules = { ...activeRules(), pack: workspace.pack };
  const { value, errors } = await interactiveEngine.request("read", { rules, file });
  if (value) {
    updateWithUndo(`Opened ${file.name}.`, (draft) => Object.assign(draft, value, { view: "table" }));
  }
  return errors;
}

/** Replaces the pack and shows it. If the combat was using the old pack, it now uses the new one. */
export function setPack(draft: Workspace, pack: Pack): void {
  draft.names = draft.names.map((name) => (name === draft.pack?.name ? pack.name : name));
  draft.pack = { name: pack.name, text: pack.text.replace(/\r\n?/g, "\n") };
  draft.view = "desk";
}

export function download({ name, text }: TextFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function saveCombat(): Promise<void> {
  const { value: text, errors } = await interactiveEngine.request("write", {
    rules: activeRules(),
    combat: workspace.combat,
  });
  if (errors) {
    showErrorAlert("The combat was not saved", errors);
    return;
  }
  const titleWords = workspace.combat.title?.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  download({ name: `${titleWords?.join("-") ?? "combat"}.toml`, text });
}
