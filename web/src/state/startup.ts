// Fills the library when the page loads: from storage, from the link in the address bar, or with a first sample.

import { combatDoc, type Doc, docName } from "../data/documents";
import { decodeLink } from "../data/link";
import { parseJson, readWorkspace } from "../data/schema";
import { checksum } from "../data/splice";
import { addDocuments, addToDraft } from "./adding";
import { Draft } from "./changes";
import { describeGame } from "./games";
import { hasUnsavedWork, library, refreshLibrary, storeContents } from "./library";
import { showErrorAlert } from "./notifications";
import { readText, writeText } from "./storage";
import { DEFAULT_RULES } from "./table";

/** It uses most of the page's features. */
const FIRST_VISIT_SAMPLE = "Figure 2";
const MIGRATED_KEY = "#migrated";

/** Adds what the visitor did not ask for, and so cannot undo. */
function addQuietly(docs: Doc[]): void {
  const draft = new Draft();
  addToDraft(draft, docs);
  storeContents(draft.differences());
}

/**
 * Copies in the single workspace that release 1736b08 stored. Its key is left, for any tab that still has that page,
 * and is copied again only if such a tab changes it.
 */
function migrateWorkspace(): void {
  const text = readText("local", "") ?? "";
  const docs = readWorkspace(parseJson(text));
  if (!docs || readText("local", MIGRATED_KEY) === `${checksum(text)}`) return;
  addQuietly(docs);
  if (!hasUnsavedWork()) writeText("local", MIGRATED_KEY, `${checksum(text)}`);
}

/** Adds the documents of the link in the address bar, if there is one. */
export async function openLink(): Promise<void> {
  if (!location.hash) return;
  const { value: docs, errors } = await decodeLink(location.hash);
  history.replaceState(null, "", location.pathname + location.search);
  if (errors) showErrorAlert("That link did not open", errors);
  else addDocuments(docs, `Added ${docs.map(docName).join(" and ")} to your library, from a link`);
}

export async function startUp(): Promise<void> {
  refreshLibrary();
  migrateWorkspace();
  await openLink();
  if (library.length > 0) return;
  const { value: game, errors } = await describeGame(DEFAULT_RULES);
  if (errors) showErrorAlert("The sample combat did not open", errors);
  const sample = game?.samples.find(({ name }) => name === FIRST_VISIT_SAMPLE);
  if (sample) addQuietly([combatDoc(sample.combat, DEFAULT_RULES)]);
}
