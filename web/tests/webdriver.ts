// A small WebDriver client for WebKitGTK, which Playwright cannot drive. Every step waits for its element.

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { expect } from "@playwright/test";

const LOOPBACK = "127.0.0.1";
const REQUEST_TIMEOUT_MS = 60_000;

/** Keys to put in the text that is given to `press`. */
export const KEYS = { backspace: "\uE003", escape: "\uE00C" };

const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";
type ElementReference = Record<typeof ELEMENT_KEY, string>;

/** A string must equal the whole name, apart from spacing. */
type Name = string | RegExp;

/** One step in a search: the elements that match `css`, narrowed by name or by position. */
interface Step {
  css: string;
  name?: string;
  pattern?: [source: string, flags: string];
  index?: number;
}

/** Runs in the page, and returns the visible elements that the steps lead to. */
function search(steps: Step[], includeHidden: boolean): Element[] {
  const namesOf = (element: Element) =>
    [
      element.getAttribute("aria-label"),
      document.getElementById(element.getAttribute("aria-labelledby") ?? "")?.textContent,
      ...Array.from((element as Partial<HTMLInputElement>).labels ?? [], (label) => {
        const words = label.cloneNode(true) as Element;
        for (const control of words.querySelectorAll("select, textarea")) control.remove();
        return words.textContent;
      }),
      element.matches("button, summary, a, [role=button], [role=tab]") && (element as HTMLElement).innerText,
      element.matches("option") && element.textContent,
    ].flatMap((text) => (text ? [text.replace(/\s+/g, " ").trim()] : []));

  let found = [document.documentElement as Element];
  for (const { css, name, pattern, index } of steps) {
    found = [...new Set(found.flatMap((parent) => Array.from(parent.querySelectorAll(css))))];
    if (!includeHidden) found = found.filter((it) => (it.closest("select") ?? it).checkVisibility());
    if (name !== undefined) found = found.filter((it) => namesOf(it).includes(name));
    if (pattern) found = found.filter((it) => namesOf(it).some((text) => new RegExp(...pattern).test(text)));
    if (index !== undefined) found = found.slice(index, index + 1);
  }
  return found;
}

/** Repeats `attempt` until it succeeds, for as long as Playwright's `expect` would wait. */
async function retry<T>(what: string, attempt: () => Promise<T>): Promise<T> {
  let result: T | undefined;
  const failure = () => attempt().then((value) => void (result = value), String);
  await expect.poll(failure, { message: what }).toBeUndefined();
  return result as T;
}

async function request<T>(method: string, url: string, body?: object): Promise<T> {
  const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const response = await fetch(url, { method, body: body && JSON.stringify(body), signal });
  const { value } = (await response.json()) as { value: unknown };
  if (response.ok) return value as T;
  const { error, message } = value as { error: string; message: string };
  throw new Error(`${error}: ${message}`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Ends a process and its children. Returns false if it has ended already. */
function endGroup({ pid, exitCode, signalCode }: ChildProcess): boolean {
  return pid !== undefined && exitCode === null && signalCode === null && process.kill(-pid);
}

/** Somewhere to look for elements: the whole page, or the inside of an element. */
abstract class Scope {
  protected abstract narrow(step: Step): Target;

  find(css: string, index?: number): Target {
    return this.narrow({ css, index });
  }

  /** Finds by CSS and name: an ARIA label, the text of a label, or a button's own text. */
  named(css: string, name: Name, index?: number): Target {
    const match: Partial<Step> = typeof name === "string" ? { name } : { pattern: [name.source, name.flags] };
    return this.narrow({ css, ...match, index });
  }

  button(name: Name, index?: number): Target {
    return this.named("button, summary, a, [role=button], [role=tab]", name, index);
  }

  field(label: Name, index?: number): Target {
    return this.named("input, select, textarea, [role=textbox], [role=switch]", label, index);
  }

  region(name: Name, index?: number): Target {
    return this.named("section, [role=region]", name, index);
  }
}

/** Describes one element, which is looked for afresh at each use. */
export class Target extends Scope {
  readonly #browser: WebKit;
  readonly #steps: Step[];

  constructor(browser: WebKit, steps: Step[]) {
    super();
    this.#browser = browser;
    this.#steps = steps;
  }

  protected narrow(step: Step): Target {
    return new Target(this.#browser, [...this.#steps, step]);
  }

  override toString(): string {
    return this.#steps.map(({ css, name, pattern }) => name ?? pattern?.[0] ?? css).join(" > ");
  }

  async #all(includeHidden = false): Promise<ElementReference[]> {
    return (await this.#browser.run(search, this.#steps, includeHidden)) as unknown as ElementReference[];
  }

  #withElement<T>(use: (element: ElementReference) => Promise<T>, includeHidden = false): Promise<T> {
    return retry(this.toString(), async () => {
      const all = await this.#all(includeHidden);
      if (!all[0] || all.length > 1) throw new Error(`${all.length} elements match`);
      return use(all[0]);
    });
  }

  async #act(action: string, body: object, includeHidden = false): Promise<void> {
    await this.#withElement(
      (element) => this.#browser.send("POST", `element/${element[ELEMENT_KEY]}/${action}`, body),
      includeHidden,
    );
  }

  /** Runs a function on the element, in the page. */
  run<T>(script: (element: HTMLElement) => T): Promise<Awaited<T>> {
    return this.#withElement((element) => this.#browser.run(script, element as unknown as HTMLElement));
  }

  /** How many visible elements match now. It does not wait. */
  async count(): Promise<number> {
    return (await this.#all()).length;
  }

  text(): Promise<string> {
    return this.run((element) => element.textContent.replace(/\s+/g, " ").trim());
  }

  value(): Promise<string> {
    return this.run((element) => (element as HTMLInputElement).value);
  }

  async click(): Promise<void> {
    // WebDriver scrolls only as far as an edge of the window, where a sticky bar may cover the element.
    await this.run((element) => element.scrollIntoView({ block: "center", behavior: "instant" }));
    await this.#act("click", {});
  }

  /** Types over the text that is there. */
  async fill(text: string): Promise<void> {
    await this.click();
    await this.run((element) => (element as HTMLInputElement).select());
    await this.#browser.press(text);
  }

  /** Chooses a menu's option by its text. */
  choose(option: Name): Promise<void> {
    return this.named("option", option).#act("click", {});
  }

  /** Gives files, by name and content, to a file input, which may be hidden. */
  upload(files: Record<string, string | Buffer>): Promise<void> {
    const paths = Object.entries(files).map(([name, content]) => this.#browser.writeFile(name, content));
    return this.#act("value", { text: paths.join("\n") }, true);
  }

  /** Waits until the text contains a string, or matches a pattern. */
  async expectText(expected: string | RegExp): Promise<void> {
    await expect.poll(() => this.text(), { message: this.toString() }).toMatch(expected);
  }

  async expectValue(expected: string): Promise<void> {
    await expect.poll(() => this.value(), { message: this.toString() }).toBe(expected);
  }

  async expectCount(expected: number): Promise<void> {
    await expect.poll(() => this.count(), { message: this.toString() }).toBe(expected);
  }
}

/** A WebKit window with an empty profile, on a virtual display of its own. */
export class WebKit extends Scope {
  readonly #folder = mkdtempSync(join(tmpdir(), "rankfile-webkit-"));
  readonly #processes: ChildProcess[] = [];
  #session = "";

  /** `driver` is the path of WebKitWebDriver. */
  static async start(driver: string): Promise<WebKit> {
    const browser = new WebKit();
    try {
      await browser.#connect(driver);
    } catch (error) {
      await browser.close();
      throw error;
    }
    return browser;
  }

  /** Each process leads a group of its own, so that `close` can end its children too. */
  async #spawn(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<ChildProcess> {
    const child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ["ignore", "ignore", "ignore", "pipe"],
      detached: true,
    });
    await once(child, "spawn");
    this.#processes.unshift(child);
    // A run that is interrupted may never reach `close`.
    const end = () => endGroup(child);
    process.once("exit", end);
    child.once("exit", () => process.off("exit", end));
    return child;
  }

  async #connect(driver: string): Promise<void> {
    const xvfb = await this.#spawn("Xvfb", "-displayfd 3 -nolisten tcp -screen 0 1920x1200x24".split(" "));
    const [display] = (await once(xvfb.stdio[3] as Readable, "data")) as [Buffer];
    const port = await freePort();
    await this.#spawn(driver, [`--host=${LOOPBACK}`, `--port=${port}`], {
      DISPLAY: `:${display.toString().trim()}`,
      GDK_BACKEND: "x11",
      XDG_CACHE_HOME: this.#folder,
      XDG_DATA_HOME: this.#folder,
    });
    const url = `http://${LOOPBACK}:${port}`;
    await retry("WebKitWebDriver starts", () => request("GET", `${url}/status`));
    const { sessionId } = await request<{ sessionId: string }>("POST", `${url}/session`, {
      capabilities: {},
    });
    this.#session = `${url}/session/${sessionId}`;
  }

  async close(): Promise<void> {
    // A browser that has hung cannot answer, and is ended below in any case.
    const signal = AbortSignal.timeout(5000);
    if (this.#session) await fetch(this.#session, { method: "DELETE", signal }).catch(() => undefined);
    for (const child of this.#processes.splice(0)) {
      if (endGroup(child)) await once(child, "exit");
    }
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  protected narrow(step: Step): Target {
    return new Target(this, [step]);
  }

  /** Sends any WebDriver command. `path` is relative to the session. */
  send<T>(method: "GET" | "POST" | "DELETE", path: string, body?: object): Promise<T> {
    return request(method, `${this.#session}/${path}`, body);
  }

  /** Runs a function in the page. It cannot see variables outside itself, so pass them as arguments. */
  run<Args extends unknown[], T>(script: (...args: Args) => T, ...args: Args): Promise<Awaited<T>> {
    return this.send("POST", "execute/sync", { script: `return (${String(script)})(...arguments)`, args });
  }

  async goto(url: string): Promise<void> {
    if (new URL(url).hostname !== LOOPBACK) throw new Error(`${url} is not on ${LOOPBACK}`);
    await this.send("POST", "url", { url });
  }

  async reload(): Promise<void> {
    await this.send("POST", "refresh", {});
  }

  /** Presses keys, one after another, wherever the focus is. */
  async press(keys: string): Promise<void> {
    const actions = Array.from(keys).flatMap((value) =>
      ["keyDown", "keyUp"].map((type) => ({ type, value })),
    );
    await this.send("POST", "actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Sizes the window so that the page gets this much room. */
  async resize(width: number, height: number): Promise<void> {
    await retry(`a page of ${width} by ${height}`, async () => {
      const inner = await this.run(() => ({ width: innerWidth, height: innerHeight }));
      if (inner.width === width && inner.height === height) return;
      const outer = await this.send<typeof inner>("GET", "window/rect");
      await this.send("POST", "window/rect", {
        width: width + outer.width - inner.width,
        height: height + outer.height - inner.height,
      });
      throw new Error(`the page is ${inner.width} by ${inner.height}`);
    });
  }

  async screenshot(path: string): Promise<void> {
    writeFileSync(path, await this.send<string>("GET", "screenshot"), "base64");
  }

  /** Writes a file that lasts until `close`, and returns its path. */
  writeFile(name: string, content: string | Buffer): string {
    const path = join(mkdtempSync(join(this.#folder, "file-")), name);
    writeFileSync(path, content);
    return path;
  }
}
