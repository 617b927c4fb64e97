// Saves documents as files in the command's formats, and the whole library as one backup.

import { type ArmyDoc, type CombatDoc, type Doc, docName, type TextFile } from "../data/documents";
import { pageError, type Problem } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import { library } from "./library";
import { showErrorAlert } from "./notifications";
import { selectRules } from "./rules";

export const BACKUP_FORMAT = 1;

export function download({ name, text }: TextFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const fileStem = (doc: Doc): string =>
  docName(doc)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? doc.kind;

export function armyFile(doc: ArmyDoc): TextFile {
  const army = { title: doc.title, rules: doc.rules.names, unit: doc.units };
  return { name: `${fileStem(doc)}.json`, text: `${JSON.stringify(army, null, 2)}\n` };
}

/** A combat file holds one round. */
async function saveRound(doc: CombatDoc, index: number): Promise<void> {
  const { combat, seed, ending } = doc.rounds[index] ?? {};
  if (!combat) return;
  const { value, errors } = await interactiveEngine.request("write", {
    rules: selectRules(doc.rules),
    combat,
  });
  if (errors) {
    showErrorAlert("The combat was not saved", errors);
    return;
  }
  download({ name: `${fileStem(doc)}${index > 0 ? `-round-${index + 1}` : ""}.toml`, text: value.text });
  const keys = [...new Set(value.set_aside.map(({ key }) => `\`${key}\``))].join(", ");
  const omissions = [
    keys && `these rules lack ${keys}, so the file has that only as a comment`,
    (seed ?? ending) !== undefined && "a combat file cannot hold the dice after the score, only your answers",
  ];
  const warnings = omissions.flatMap((message): Problem[] =>
    message
      ? [
          {
            ...pageError("left_out", message, "your library, and a link, still have it all"),
            severity: "warning",
          },
        ]
      : [],
  );
  if (warnings.length > 0) showErrorAlert("Saved, but not all of it", warnings);
}

/** `round` is an index into a combat's rounds. */
export async function saveDoc(doc: Doc, round?: number): Promise<void> {
  if (doc.kind === "combat") await saveRound(doc, round ?? doc.rounds.length - 1);
  else download(doc.kind === "army" ? armyFile(doc) : doc);
}

export function saveLibrary(): void {
  const documents = library.filter(({ binned }) => !binned).map(({ doc }) => doc);
  const name = `rankfile-library-${new Date().toISOString().slice(0, 10)}.json`;
  download({ name, text: `${JSON.stringify({ format: BACKUP_FORMAT, documents })}\n` });
}
