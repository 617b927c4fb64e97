// The box that says why something was not done. It stays until it is dismissed.

import { html, nothing } from "lit-html";
import { errorAlert, hideErrorAlert } from "../state/notifications";
import type { Html } from "../util/html";
import { icon } from "./icons";
import { problemList } from "./problems";

export function errorAlertBox(): Html {
  if (!errorAlert) return nothing;
  return html`
    <div class="error-alert">
      <div class="heading">
        <h2>${errorAlert.title}</h2>
        <button class="plain" aria-label="Dismiss" @click=${hideErrorAlert}>${icon("close")}</button>
      </div>
      ${problemList(errorAlert.problems, { linkPlaces: false })}
    </div>
  `;
}
