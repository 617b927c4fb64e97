// The Options button, and its dialog of switches for optional rules, rulings and house rules.

import { html, nothing } from "lit-html";
import type { Group } from "../engine/protocol";
import { getGroups } from "../state/queries";
import { updateWorkspace, workspace } from "../state/store";
import { showDialog } from "./dialog";
import { icon } from "./icons";
import { toggleSwitch } from "./switch";

const isEnabled = ({ name, on }: Group) =>
  workspace.with.includes(name) || (on && !workspace.without.includes(name));

function groupSwitch(group: Group) {
  const checked = isEnabled(group);
  const onToggle = () =>
    updateWorkspace((draft) => {
      // The workspace lists a group only while it differs from its default.
      draft.with = draft.with.filter((name) => name !== group.name);
      draft.without = draft.without.filter((name) => name !== group.name);
      if (checked && group.on) draft.without.push(group.name);
      if (!checked && !group.on) draft.with.push(group.name);
    });
  const label = html`<b>${group.title}</b> <small>${group.text}</small>`;
  return toggleSwitch({ name: group.name, label, checked, onToggle });
}

function sections(): { title: string; groups: Group[] }[] {
  const basic = getGroups().filter(({ kind }) => kind === "basic rule");
  const all = getGroups().filter((group) => !basic.includes(group));
  const isSpecialRule = ({ kind }: Group) => kind === "special rule";
  return [
    { title: "Optional rules", groups: all.filter((group) => !group.on) },
    {
      title: "Rulings and house rules in force",
      groups: all.filter((group) => group.on && !isSpecialRule(group)),
    },
    {
      title: "Special rules that vary by edition",
      groups: all.filter((group) => group.on && group.optional && isSpecialRule(group)),
    },
    { title: "Basic rules of this game", groups: basic.filter((group) => group.on) },
    { title: "Basic rules of other editions", groups: basic.filter((group) => !group.on) },
  ].filter(({ groups }) => groups.length > 0);
}

const dialogBody = () =>
  sections().map(
    ({ title, groups }) =>
      html`<section class="switches">
        <h3>${title}</h3>
        ${groups.map(groupSwitch)}
      </section>`,
  );

export function optionsButton() {
  const groups = sections().flatMap((section) => section.groups);
  if (groups.length === 0) return nothing;
  const changedCount = groups.filter((group) => isEnabled(group) !== group.on).length;
  return html`
    <button class="options" title="Options" @click=${() => showDialog("Options", dialogBody)}>
      ${icon("sliders")}<span>Options</span>${changedCount > 0 ? html`<i class="badge">${changedCount}</i>` : nothing}
    </button>
  `;
}
