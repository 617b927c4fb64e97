// A question that a view asks each time it is drawn. Only a changed question is worked out.

import { scheduleRender } from "../util/render";
import type { ResponseBody, RequestName, RequestBody } from "./protocol";
import type { EngineClient } from "./client";
import type { Problem } from "./results";

export interface QueryState<T> {
  /** The latest answer, which stays while the next is worked out. */
  value?: T;
  /** The latest answer that was not an error. */
  last?: T;
  errors: Problem[];
  busy: boolean;
}

const queries: { retry: () => void }[] = [];

export class Query<A extends RequestName> {
  #asked = "";
  #parts: Record<string, unknown> = {};
  #flight: AbortController | undefined;
  #state: QueryState<ResponseBody<A>> = { errors: [], busy: false };

  constructor(
    private readonly lane: EngineClient,
    private readonly ask: A,
  ) {
    queries.push(this);
  }

  get(request: RequestBody<A>): QueryState<ResponseBody<A>> {
    // A view asks many times as it is drawn, and a pack may be megabytes long.
    const isRepeat = Object.entries(request).every(([key, part]) => this.#parts[key] === part);
    if (isRepeat && this.#asked) return this.#state;
    this.#parts = { ...request };
    const asked = JSON.stringify(request);
    if (asked !== this.#asked) {
      this.#asked = asked;
      void this.#send(request);
    }
    return this.#state;
  }

  retry(): void {
    if (this.#state.errors.length > 0) this.#asked = "";
  }

  async #send(request: RequestBody<A>): Promise<void> {
    this.#flight?.abort();
    const { signal } = (this.#flight = new AbortController());
    this.#state = { ...this.#state, busy: true };
    const { value, errors = [] } = await this.lane.request(this.ask, request, signal);
    if (signal.aborted) return;
    this.#state = { value, last: value ?? this.#state.last, errors, busy: false };
    scheduleRender();
  }
}

/** Asks again every question that got no answer. */
export function retry(): void {
  for (const query of queries) query.retry();
  scheduleRender();
}
