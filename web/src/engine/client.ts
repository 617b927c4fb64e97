// Sends requests to the engine, which runs in web workers so that it cannot block the page.

import { XzReadableStream } from "xz-decompress";
import wasmUrl from "../../wasm/pkg/rankfile_wasm_bg.wasm.xz?url";
import { pageError, type Problem, type Result } from "../data/problem";
import { scheduleRender } from "../util/render";
import type { RequestBody, RequestName, ResponseBody } from "./protocol";

/**
 * How long an aborted request may keep running before its worker is terminated. Letting it finish is often
 * quicker, because a new worker has to load the rules again.
 */
const ABORT_GRACE_MS = 1000;

export const STOPPED = pageError("stopped", "you stopped this", "it runs again when you change something");
const CRASHED = pageError(
  "crashed",
  "the browser ran out of room for this",
  "try fewer units, fewer rounds or simpler rules",
);
const LOAD_FAILED = pageError(
  "unloaded",
  "the page could not start",
  "check your connection and reload; it needs a browser with WebAssembly",
);

async function compileEngine(): Promise<WebAssembly.Module> {
  const packed = await (await fetch(wasmUrl)).blob();
  return WebAssembly.compile(await new Response(new XzReadableStream(packed.stream())).arrayBuffer());
}

const compiledModule = compileEngine().catch(() => null);

interface Job {
  json: string;
  resolve: (result: Result<unknown>) => void;
}

/** One worker and its queue. A stop or a crash ends the worker, and the next request starts another. */
export class EngineClient {
  #module: WebAssembly.Module | undefined;
  #worker: Worker | undefined;
  /** The first job is the one that is running. */
  #queue: Job[] = [];

  get busy(): boolean {
    return this.#queue.length > 0;
  }

  async request<Name extends RequestName>(
    name: Name,
    body: RequestBody<Name>,
    signal?: AbortSignal,
  ): Promise<Result<ResponseBody<Name>>> {
    const module = await compiledModule;
    if (!module) return { errors: [LOAD_FAILED] };
    if (signal?.aborted) return { errors: [STOPPED] };
    return new Promise((resolve) => {
      const job = { json: JSON.stringify({ ask: name, body }), resolve } as Job;
      signal?.addEventListener("abort", () => this.#abort(job));
      this.#module = module;
      this.#queue.push(job);
      if (this.#queue.length === 1) this.#runNext();
    });
  }

  /** Cancels the running request and all that are queued. */
  stop(): void {
    for (const job of this.#queue.splice(1)) job.resolve({ errors: [STOPPED] });
    if (this.busy) this.#terminate(STOPPED);
  }

  #abort(job: Job): void {
    const index = this.#queue.indexOf(job);
    if (index > 0) {
      this.#queue.splice(index, 1);
      job.resolve({ errors: [STOPPED] });
    } else if (index === 0) {
      setTimeout(() => {
        if (this.#queue[0] === job) this.#terminate(STOPPED);
      }, ABORT_GRACE_MS);
    }
  }

  #runNext(): void {
    const [job] = this.#queue;
    if (job) {
      this.#worker ??= this.#spawnWorker();
      this.#worker.postMessage(job.json);
    }
    // The page shows whether any client is busy.
    scheduleRender();
  }

  #spawnWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<string | null>) => {
      if (data === null) this.#terminate(CRASHED);
      else this.#finishJob(JSON.parse(data) as Result<unknown>);
    };
    worker.onerror = () => this.#terminate(LOAD_FAILED);
    worker.postMessage(this.#module);
    return worker;
  }

  /** Ends the worker, and fails the running job with `error`. */
  #terminate(error: Problem): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finishJob({ errors: [error] });
  }

  #finishJob(result: Result<unknown>): void {
    this.#queue.shift()?.resolve(result);
    this.#runNext();
  }
}

/** For requests that must keep up with typing. */
export const interactiveEngine = new EngineClient();
/** For slower requests, such as odds and a pack's own examples. */
export const backgroundEngine = new EngineClient();
/** For the slowest requests: running a whole edition's examples, and searching for a combat. */
export const batchEngine = new EngineClient();
/** For the many odds of a chart. A chart has its own Stop button. */
export const sweepEngine = new EngineClient();

/** The engines that the page's own Stop button stops. */
export const sharedEngines = [interactiveEngine, backgroundEngine, batchEngine];
