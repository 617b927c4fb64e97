// The Options button, and its dialog of switches for optional rules, rulings and house rules.

import { html, nothing } from "lit-html";
import type { Group } from "../engine/protocol";
import { chooseSwitch } from "../state/choosing";
import { getGroups } from "../state/queries";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { showDialog } from "./dialog";
import { icon } from "./icons";
import { switchSection, toggleSwitch } from "./switch";

function groupSwitch(group: Group): Html {
  const label = html`<b>${group.title}</b> <small>${group.text}</small>`;
  const onToggle = (): void => chooseSwitch(group, !group.in_force);
  return toggleSwitch({ name: group.name, label, checked: group.in_force, onToggle });
}

function sections(): { title: string; groups: Group[] }[] {
  const basic = getGroups().filter(({ kind }) => kind === "basic rule");
  const all = getGroups().filter((group) => !basic.includes(group));
  const isSpecialRule = ({ kind }: Group): boolean => kind === "special rule";
  return [
    { title: "Optional rules", groups: all.filter((group) => !group.on) },
    {
      title: "Rulings and house rules in force",
      groups: all.filter((group) => group.on && !isSpecialRule(group)),
    },
    {
      title: "Special rules that vary by edition",
      groups: all.filter(
        (group) =>
          group.on &&
          isSpecialRule(group) &&
          (group.optional || subject().rules.without.includes(group.name)),
      ),
    },
    { title: "Basic rules of this game", groups: basic.filter((group) => group.on) },
    { title: "Basic rules of other editions", groups: basic.filter((group) => !group.on) },
  ].filter(({ groups }) => groups.length > 0);
}

function switchCount(): number {
  const { rules } = subject();
  return rules.with.length + rules.without.length;
}

function resetSwitches(): void {
  const { rules, setRules } = subject();
  setRules({ label: "Reset the options" }, { ...rules, with: [], without: [] });
}

const dialogBody = (): Html => html`
  <div><button aria-disabled=${switchCount() === 0} @click=${resetSwitches}>Reset them all</button></div>
  ${sections().map(({ title, groups }) => switchSection(title, groups.map(groupSwitch)))}
`;

export function optionsButton(): Html {
  const count = switchCount();
  if (sections().length === 0 && count === 0) return nothing;
  return html`
    <button @click=${() => showDialog("Options", dialogBody)}>
      ${icon("sliders")}Options${count > 0 ? html` <i class="badge">${count}</i>` : nothing}
    </button>
  `;
}
