// Opens and saves the command's own files: combats in TOML or JSON, and packs as .rules.

import { pageError } from "../engine/protocol";
import { interactiveEngine } from "../engine/client";
import type { Problem } from "../engine/results";
import { showErrorAlert, hideErrorAlert } from "./notifications";
import { MAX_BYTES, type Pack, type TextFile, type Workspace } from "../data/workspace";
import { activeRules, updateWithUndo, workspace } from "./store";

/** Packs come first, since a combat may name one. */
export async function openFiles(files: File[]): Promise<void> {
  hideErrorAlert();
  const isPack = (file: File) => /\.rules$/i.test(file.name);
  for (const file of [...files.filter(isPack), ...files.filter((file) => !isPack(file))]) {
    const errors = await open(file, isPack(file));
    if (errors) {
      showErrorAlert(`${file.name} did not open`, errors);
      return;
    }
  }
}

async function open(file: File, isPack: boolean): Promise<Problem[] | undefined> {
  const { name } = file;
  const help = "choose a combat (.toml or .json) or a pack (.rules)";
  if (file.size > MAX_BYTES)
    return [pageError("limit", `it is larger than the limit of ${MAX_BYTES >> 20} MiB`, help)];
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) return [pageError("unreadable", "the browser cannot read it", help)];
  const { value: text, errors } = await interactiveEngine.request("decode", {
    name,
    bytes: [...new Uint8Array(buffer)],
  });
  if (errors) return errors;
  if (!isPack) return openCombat({ name, text });
  updateWithUndo(`Opened ${name}.`, (draft) =>
    setPack(draft, { name: name.replace(/rules$/i, "rules"), text }),
  );
  return undefined;
}

/** Puts a combat on the table, under the rules that it names or else those in sight. Gives what stopped it. */
export async function openCombat(file: TextFile): Promise<Problem[] | undefined> {
  const { value, errors } = await interactiveEngine.request("read", {
    rules: { ...activeRules(), pack: workspace.pack },
    file,
  });
  if (value)
    updateWithUndo(`Opened ${file.name}.`, (draft) => Object.assign(draft, value, { view: "table" }));
  return errors;
}

/** Puts a pack on the desk, in the old one's place at the table too. */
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
  const stem =
    workspace.combat.title
      ?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "combat";
  if (errors) showErrorAlert("The combat was not saved", errors);
  else download({ name: `${stem}.toml`, text });
}
