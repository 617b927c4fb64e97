// The House rules button, and its dialog of the packs that can be laid over the edition.

import { html, nothing } from "lit-html";
import { isPackName } from "../data/packs";
import type { CatalogueEntry } from "../engine/results";
import { choosePack, currentEdition, pinnedPack, withoutFaq } from "../state/choosing";
import { getCatalogue } from "../state/games";
import { allPacks } from "../state/library";
import { getGame } from "../state/queries";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { showDialog } from "./dialog";
import { switchSection, toggleSwitch } from "./switch";

/** A cookbook pack's title is its name, a colon, and what it does. */
export function splitTitle({ name, title }: CatalogueEntry): [heading: string, description: string] {
  const [heading = "", description = ""] = (title ?? name).split(/: (.*)/);
  return [heading, description];
}

export const fitsEdition = ({ fits }: CatalogueEntry, edition: string): boolean =>
  fits.map(withoutFaq).includes(withoutFaq(edition));

function packSwitch(name: string, heading: string, description = ""): Html {
  const checked = subject().rules.names.includes(name);
  const label = html`<b>${heading}</b> <small>${description}</small>`;
  return toggleSwitch({ name, label, checked, onToggle: () => choosePack(name, !checked) });
}

export const packsInForce = (): string[] =>
  subject().rules.names.filter((name) => isPackName(name) && name !== pinnedPack());

function dialogBody(): Html {
  const own = allPacks()
    .map(({ name }) => name)
    .filter((name) => name !== pinnedPack())
    .sort();
  const cookbook = getCatalogue().cookbook.filter(({ family }) => family === getGame()?.family);
  const fitting = cookbook.filter(
    (pack) => fitsEdition(pack, currentEdition()) || packsInForce().includes(pack.name),
  );
  const others = cookbook.filter((pack) => !fitting.includes(pack)).map((pack) => splitTitle(pack)[0]);
  const missing = packsInForce().filter(
    (name) => !own.includes(name) && !fitting.some((pack) => pack.name === name),
  );
  return html`
    ${own.length + fitting.length === 0 ? html`<p>You have no packs yet. Write one at the desk, or open one.</p>` : nothing}
    ${switchSection("Your packs", [
      ...own.map((name) => packSwitch(name, name)),
      ...missing.map((name) => packSwitch(name, name, "It is not in your library.")),
    ])}
    ${switchSection(
      "From the cookbook",
      fitting.map((pack) => packSwitch(pack.name, ...splitTitle(pack))),
    )}
    ${others.length > 0 ? html`<p class="hint">Written for other editions: ${others.join(", ")}.</p>` : nothing}
  `;
}

export function houseRulesButton(): Html {
  const count = packsInForce().length;
  return html`
    <button @click=${() => showDialog("House rules", dialogBody)}>
      House rules${count > 0 ? html` <i class="badge">${count}</i>` : nothing}
    </button>
  `;
}
