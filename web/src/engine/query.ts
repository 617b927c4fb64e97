// A cached engine request. A view calls `get` on every render, and the request is sent only when it changes.

import type { Problem } from "../data/problem";
import { scheduleRender } from "../util/render";
import type { EngineClient } from "./client";
import type { RequestBody, RequestName, ResponseBody } from "./protocol";

export interface QueryState<T> {
  /** The latest response, or undefined if it was an error. It is kept while the next request runs. */
  value?: T;
  /** The latest successful response, even if there have been errors since. */
  lastSuccess?: T;
  errors: Problem[];
  busy: boolean;
}

const allQueries: { retryIfFailed: () => void }[] = [];

export class Query<Name extends RequestName> {
  /** The last request that was sent, as JSON. Undefined makes the next `get` send its request. */
  #sentJson: string | undefined;
  #lastBody: Record<string, unknown> = {};
  #abortController: AbortController | undefined;
  #state: QueryState<ResponseBody<Name>> = { errors: [], busy: false };

  constructor(
    private readonly engine: EngineClient,
    private readonly name: Name,
  ) {
    allQueries.push(this);
  }

  /** Returns the current state at once. The page renders again when a response arrives. */
  get(body: RequestBody<Name>): QueryState<ResponseBody<Name>> {
    // Compare by identity first: one render calls this many times, and a pack's JSON may be megabytes long.
    const isIdentical = Object.entries(body).every(([key, value]) => this.#lastBody[key] === value);
    if (isIdentical && this.#sentJson !== undefined) return this.#state;
    this.#lastBody = { ...body };
    const json = JSON.stringify(body);
    if (json !== this.#sentJson) {
      this.#sentJson = json;
      void this.#send(body);
    }
    return this.#state;
  }

  /** If the last request failed, makes the next `get` send it again. */
  retryIfFailed(): void {
    if (this.#state.errors.length > 0) this.#sentJson = undefined;
  }

  async #send(body: RequestBody<Name>): Promise<void> {
    this.#abortController?.abort();
    this.#abortController = new AbortController();
    const { signal } = this.#abortController;
    this.#state = { ...this.#state, busy: true };
    const { value, errors = [] } = await this.engine.request(this.name, body, signal);
    if (signal.aborted) return;
    this.#state = { value, lastSuccess: value ?? this.#state.lastSuccess, errors, busy: false };
    scheduleRender();
  }
}

export function retryFailedQueries(): void {
  for (const query of allQueries) query.retryIfFailed();
  scheduleRender();
}
