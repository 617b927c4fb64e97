// Opens files as documents of the library: combats, armies, army lists, packs and backups.

import {
  type ArmyDoc,
  choiceOf,
  combatDoc,
  packDoc,
  type RuleChoice,
  type TextFile,
} from "../data/documents";
import { tidyPackName } from "../data/packs";
import { pageError, type Problem, type Result } from "../data/problem";
import { isDoc, parseJson, readCollection } from "../data/schema";
import { interactiveEngine } from "../engine/client";
import type { ArmyFile, Identified } from "../engine/protocol";
import { formatCount } from "../util/format";
import { isRecord } from "../util/records";
import { scheduleRender } from "../util/render";
import { addDocuments, addToDraft, type Renames } from "./adding";
import { changeLibrary } from "./changes";
import { allPacks, entriesOf } from "./library";
import { hideErrorAlert, showErrorAlert, showToast } from "./notifications";
import { goTo } from "./place";
import { keepProfiles, loadProfiles } from "./profiles";
import { armyFile, BACKUP_FORMAT } from "./saving";
import { rulesForNew } from "./table";

const MAX_FILE_BYTES = 16 << 20;
const MAX_PACK_BYTES = 2 << 20;
const HELP = "choose a combat, an army, an army list, a pack or a saved library";

interface RawFile {
  name: string;
  /** One character for each byte. */
  bytes: string;
}

type ReadFile = RawFile & { content: Identified };

/** The lists that could not be imported for lack of Old World Builder's index of profiles. */
let waitingLists: RawFile[] = [];

const isPackFile = (name: string): boolean => /\.rules(\.txt)?$/i.test(name);

async function readFile(file: File): Promise<Result<ReadFile>> {
  const limit = isPackFile(file.name) ? MAX_PACK_BYTES : MAX_FILE_BYTES;
  if (file.size > limit) {
    return { errors: [pageError("limit", `it is larger than the limit of ${limit >> 20} MiB`, HELP)] };
  }
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) return { errors: [pageError("unreadable", "the browser cannot read it", HELP)] };
  const bytes = Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join("");
  const { value: content, errors } = await interactiveEngine.request("identify", { name: file.name, bytes });
  return errors ? { errors } : { value: { name: file.name, bytes, content } };
}

function addArmy(
  file: string,
  army: ArmyFile,
  names: string[],
  warnings: Problem[] = [],
): Problem[] | undefined {
  const doc: ArmyDoc = {
    kind: "army",
    rules: names.length > 0 ? choiceOf(...names) : rulesForNew(),
    title: army.title ?? file.replace(/\.\w+$/, ""),
    units: army.unit,
    file,
    warnings: warnings.map(({ message }) => message),
  };
  if (!isDoc(doc))
    return [pageError("bad_value", "one of its units has no name, or a value of the wrong kind", HELP)];
  addDocuments([doc]);
  goTo({ armyPanel: "muster" });
  return undefined;
}

async function importList(file: RawFile): Promise<Problem[] | undefined> {
  const profiles = await loadProfiles();
  const { value, errors } = await interactiveEngine.request("import", { ...file, profiles });
  if (errors?.[0]?.code === "no_profiles") waitingLists.push(file);
  return errors ?? addArmy(file.name, value.army, [value.army.rules ?? []].flat(), value.warnings);
}

function restoreBackup(json: Record<string, unknown>): Problem[] | undefined {
  const docs = json.format === BACKUP_FORMAT ? readCollection(json) : undefined;
  if (!docs) {
    const help = "reload while you are online, and try again";
    return [
      pageError("bad_value", "this library is damaged, or comes from a newer version of the page", help),
    ];
  }
  const label = `Restored a library of ${formatCount(docs.length, "document")}`;
  goTo({ view: "library" });
  // The oldest goes in first, which keeps their order.
  const oldestFirst = docs.toReversed();
  if (!changeLibrary({ label, announce: true }, (draft) => addToDraft(draft, oldestFirst, { show: false }))) {
    showToast("Your library has all of these already.");
  }
  return undefined;
}

/** Adds a combat under the rules that it names, or else under `choice`. Returns the errors if it fails. */
export async function openCombat(
  file: TextFile,
  choice: RuleChoice,
  renames?: Renames,
): Promise<Problem[] | undefined> {
  const { value, errors } = await interactiveEngine.request("read", {
    rules: { ...choice, packs: allPacks().map(({ name, text }) => ({ name, text })) },
    file,
    armies: entriesOf("army").map(({ doc }) => ({ ...armyFile(doc), name: doc.file ?? armyFile(doc).name })),
    renamed: [...(renames ?? [])],
  });
  if (errors) return errors;
  const { combat, ...rules } = value;
  addDocuments([combatDoc(combat, rules)], `Opened ${file.name}`);
  return undefined;
}

function openOther({ content, ...file }: ReadFile, renames: Renames): Promise<Problem[] | undefined> {
  if (content.kind === "list") return importList(file);
  if (content.kind === "army") {
    const names = content.names.map((name) => renames.get(name) ?? name);
    return Promise.resolve(addArmy(file.name, content.army, names));
  }
  const json = parseJson(content.text);
  if (isRecord(json) && "documents" in json) return Promise.resolve(restoreBackup(json));
  return openCombat({ name: file.name, text: content.text }, rulesForNew(), renames);
}

/** Opens each file after those that it may need: profiles, packs, armies, and then combats. */
async function openInOrder(files: File[]): Promise<void> {
  const failures = new Map<string, Problem[]>();
  const [packs, others]: [TextFile[], ReadFile[]] = [[], []];
  for (const file of files) {
    const { value, errors } = await readFile(file);
    if (errors) {
      failures.set(file.name, errors);
    } else if (value.content.kind === "profiles") {
      await keepProfiles(value.content.text);
      others.push(...waitingLists.map((list) => ({ ...list, content: { kind: "list" as const } })));
      waitingLists = [];
      showToast("Read the profiles. Lists from Old World Builder can now be opened.");
    } else if (value.content.kind === "text" && isPackFile(file.name)) {
      packs.push({ name: tidyPackName(file.name.replace(/\.txt$/i, "")), text: value.content.text });
    } else {
      others.push(value);
    }
  }
  const label = `Opened ${packs.map(({ name }) => name).join(" and ")}`;
  const renames =
    packs.length > 0
      ? addDocuments(
          packs.map((pack) => packDoc(pack)),
          label,
        )
      : new Map<string, string>();
  const isText = ({ content }: ReadFile): number => Number(content.kind === "text");
  for (const file of others.sort((a, b) => isText(a) - isText(b))) {
    const errors = await openOther(file, renames);
    if (errors) failures.set(file.name, errors);
  }
  if (failures.size > 0) {
    showErrorAlert(`${[...failures.keys()].join(" and ")} did not open`, [...failures.values()].flat());
  }
}

/** How many batches of files are being opened. */
export let openingCount = 0;

export async function openFiles(files: File[]): Promise<void> {
  openingCount++;
  hideErrorAlert();
  await openInOrder(files).finally(() => openingCount--);
  scheduleRender();
}

/** Shows the browser's file chooser. */
export function chooseFiles(): void {
  document.getElementById("picker")?.click();
}
