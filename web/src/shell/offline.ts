// Keeps the page for use offline. A new version waits until the visitor takes it, or closes the page.

import { registerSW } from "virtual:pwa-register";
import { scheduleRender } from "../util/render";

/** Set while a new version is waiting. */
export let applyUpdate: (() => Promise<void>) | undefined;

export function registerServiceWorker(): void {
  const take = registerSW({
    onNeedRefresh() {
      applyUpdate = () => {
        // The plugin reloads only a page that an earlier version already served.
        navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
        return take();
      };
      scheduleRender();
    },
  });
}
