// A worker and its queue. Stopping the work, or a crash, costs only the worker, which is started afresh.

import address from "../../wasm/pkg/rankfile_wasm_bg.wasm?url";
import { scheduleRender } from "../util/render";
import { type ResponseBody, type RequestName, pageError, type Result, type RequestBody } from "./protocol";

/** How long work that nobody waits for may run on, in milliseconds. A new worker must load the rules again. */
const GRACE = 1000;

const STOPPED = pageError("stopped", "you stopped this", "it runs again when you change something");
const CRASHED = pageError(
  "crashed",
  "the browser ran out of room for this",
  "try fewer rounds or simpler rules, or the `rankfile` command",
);
const UNLOADED = pageError(
  "unloaded",
  "the page could not start",
  "check your connection and reload; it needs a browser with WebAssembly",
);

// Not every static host gives the media type that compiling from a stream demands.
const library = fetch(address)
  .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
  .catch(() => null);

interface Job {
  request: string;
  settle: (reply: Result<unknown>) => void;
}

export class EngineClient {
  #module: WebAssembly.Module | undefined;
  #worker: Worker | undefined;
  /** The first is being worked on. */
  #jobs: Job[] = [];

  get busy(): boolean {
    return this.#jobs.length > 0;
  }

  async request<A extends RequestName>(
    ask: A,
    request: RequestBody<A>,
    signal?: AbortSignal,
  ): Promise<Result<ResponseBody<A>>> {
    const module = await library;
    if (!module) return { errors: [UNLOADED] };
    if (signal?.aborted) return { errors: [STOPPED] };
    return new Promise((settle) => {
      const job = { request: JSON.stringify({ ask, ...request }), settle } as Job;
      signal?.addEventListener("abort", () => this.#abandon(job));
      this.#module = module;
      if (this.#jobs.push(job) === 1) this.#begin();
    });
  }

  stop(): void {
    for (const job of this.#jobs.splice(1)) job.settle({ errors: [STOPPED] });
    if (this.busy) this.#fail({ errors: [STOPPED] });
  }

  #abandon(job: Job): void {
    const place = this.#jobs.indexOf(job);
    if (place > 0) this.#jobs.splice(place, 1)[0]?.settle({ errors: [STOPPED] });
    if (place !== 0) return;
    setTimeout(() => {
      if (this.#jobs[0] === job) this.#fail({ errors: [STOPPED] });
    }, GRACE);
  }

  #begin(): void {
    const [job] = this.#jobs;
    if (job) (this.#worker ??= this.#spawn()).postMessage(job.request);
    scheduleRender();
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<string | null>) => {
      if (data === null) this.#fail({ errors: [CRASHED] });
      else this.#finish(JSON.parse(data) as Result<unknown>);
    };
    worker.onerror = () => this.#fail({ errors: [UNLOADED] });
    worker.postMessage(this.#module);
    return worker;
  }

  #fail(reply: Result<unknown>): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(reply);
  }

  #finish(reply: Result<unknown>): void {
    this.#jobs.shift()?.settle(reply);
    this.#begin();
  }
}

/** For what must keep up with typing. */
export const interactiveEngine = new EngineClient();
/** For odds and a pack's examples. */
export const backgroundEngine = new EngineClient();
/** For what runs the examples of a whole edition. */
export const batchEngine = new EngineClient();

export const allEngines = [interactiveEngine, backgroundEngine, batchEngine];
