// Registers the service worker that caches the page for use offline.

import { registerSW } from "virtual:pwa-register";
import { scheduleRender } from "../util/render";

/** Set while a new version of the page is waiting. It waits until this is called, or the page is closed. */
export let applyUpdate: (() => Promise<void>) | undefined;

export function registerServiceWorker(): void {
  const activateNewVersion = registerSW({
    onNeedRefresh() {
      applyUpdate = () => {
        // The PWA plugin reloads only a page that a service worker served, which a first visit is not.
        navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
        return activateNewVersion();
      };
      scheduleRender();
    },
  });
}
