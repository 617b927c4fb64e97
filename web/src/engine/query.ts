// A question that a view asks each time it is drawn. Only a changed question is worked out.

import { refresh } from "../util/render";
import type { Answer, Ask, Request } from "./protocol";
import type { Lane } from "./client";
import type { Problem } from "./results";

export interface State<T> {
  /** The latest answer, which stays while the next is worked out. */
  value?: T;
  /** The latest answer that was not an error. */
  last?: T;
  errors: Problem[];
  busy: boolean;
}

const queries: { retry: () => void }[] = [];

export class Query<A extends Ask> {
  #asked = "";
  #parts: Record<string, unknown> = {};
  #flight: AbortController | undefined;
  #state: State<Answer<A>> = { errors: [], busy: false };

  constructor(
    private readonly lane: Lane,
    private readonly ask: A,
  ) {
    queries.push(this);
  }

  get(request: Request<A>): State<Answer<A>> {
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

  async #send(request: Request<A>): Promise<void> {
    this.#flight?.abort();
    const { signal } = (this.#flight = new AbortController());
    this.#state = { ...this.#state, busy: true };
    const { value, errors = [] } = await this.lane.ask(this.ask, request, signal);
    if (signal.aborted) return;
    this.#state = { value, last: value ?? this.#state.last, errors, busy: false };
    refresh();
  }
}

/** Asks again every question that got no answer. */
export function retry(): void {
  for (const query of queries) query.retry();
  refresh();
}
