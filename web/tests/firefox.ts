// Fills the gaps in Playwright's support for stock Firefox, which it drives over WebDriver BiDi.

import type { Browser, Locator } from "@playwright/test";

interface Message {
  method?: string;
  params?: { download?: string; url?: string };
}

/** Playwright's connection to Firefox. It is private, so an upgrade of Playwright may change it. */
interface Session {
  send: (method: string, parameters: unknown) => Promise<unknown>;
  connection: { _transport: { onmessage: (message: Message) => void } };
}

interface Internals {
  _connection: { toImpl(browser: Browser): { _browserSession: Session } };
}

/** Playwright sets the colour scheme of every new context, with a command that Firefox 153 lacks. */
function tolerateMissingColourScheme(session: Session): void {
  const send = session.send.bind(session);
  session.send = (method, parameters) =>
    send(method, parameters).catch((error: unknown) => {
      const isMissing = String(error).includes("unknown command");
      if (!isMissing || method !== "emulation.setMediaFeaturesOverride") throw error;
    });
}

/** Playwright ignores a download that has no id, and Firefox 153 gives none. A blob's address is unique. */
function identifyDownloads({ connection: { _transport: transport } }: Session): void {
  const receive = transport.onmessage;
  transport.onmessage = (message) => {
    const { method, params } = message;
    if (params && method?.startsWith("browsingContext.download")) params.download ??= params.url;
    receive(message);
  };
}

/** Over BiDi, `tap` silently does nothing. */
async function clickInsteadOfTapping(browser: Browser): Promise<void> {
  const page = await browser.newPage();
  const locators = Object.getPrototypeOf(page.locator("html")) as Locator;
  locators.tap = function (options) {
    return this.click(options);
  };
  await page.close();
}

export async function adaptFirefox(browser: Browser): Promise<void> {
  const session = (browser as unknown as Internals)._connection.toImpl(browser)._browserSession;
  tolerateMissingColourScheme(session);
  identifyDownloads(session);
  await clickInsteadOfTapping(browser);
}
