// Works out the many odds of a chart, one at a time. It pauses whenever the chart is out of view.

import type { Result } from "../data/problem";
import { scheduleRender } from "../util/render";
import { STOPPED, sweepEngine } from "./client";
import type { OddsRequest, RuleSelection } from "./protocol";
import type { Odds } from "./results";

/** The precision of sampled odds that must come quickly. */
export const QUICK_ERROR = 0.005;
const MAX_CACHED_ODDS = 5000;
const MAX_CACHED_RULES = 4;

export interface SweepState {
  /** In the order of the requests. Those that are still to come are undefined. */
  results: (Result<Odds> | undefined)[];
  doneCount: number;
  isStopped: boolean;
}

type OddsCache = Map<string, Result<Odds>>;

/** A cache for each set of rules, by their JSON, oldest first. */
const caches = new Map<string, OddsCache>();

function cacheFor(rules: RuleSelection): OddsCache {
  const json = JSON.stringify(rules);
  const cache = caches.get(json) ?? new Map<string, Result<Odds>>();
  if (cache.size > MAX_CACHED_ODDS) cache.clear();
  caches.delete(json);
  caches.set(json, cache);
  for (const old of [...caches.keys()].slice(0, -MAX_CACHED_RULES)) caches.delete(old);
  return cache;
}

export class Sweep {
  #inputs: unknown[] = [];
  #jobs: { key: string; request: OddsRequest }[] = [];
  #cache: OddsCache = new Map();
  #running: { key: string; cache: OddsCache; controller: AbortController } | undefined;
  #isStopped = false;

  /** `list` gives requests that all use `rules`. It is called again only when one of `inputs` is another value. */
  get(rules: RuleSelection, inputs: unknown[], list: () => OddsRequest[]): SweepState {
    if ([rules, ...inputs].some((input, index) => input !== this.#inputs[index])) {
      this.#inputs = [rules, ...inputs];
      this.#replaceJobs(rules, list());
    }
    const results = this.#jobs.map(({ key }) => this.#cache.get(key));
    const next = this.#jobs[results.indexOf(undefined)];
    if (next && !this.#running && !this.#isStopped) void this.#run(next.key, next.request);
    return { results, doneCount: results.filter(Boolean).length, isStopped: this.#isStopped };
  }

  stop(): void {
    this.#isStopped = true;
    sweepEngine.stop();
    scheduleRender();
  }

  resume(): void {
    this.#isStopped = false;
    scheduleRender();
  }

  #replaceJobs(rules: RuleSelection, requests: OddsRequest[]): void {
    this.#cache = cacheFor(rules);
    this.#jobs = requests.map((request) => ({ key: JSON.stringify({ ...request, rules: null }), request }));
    const running = this.#running;
    const isWanted = running?.cache === this.#cache && this.#jobs.some(({ key }) => key === running.key);
    if (!isWanted) running?.controller.abort();
  }

  async #run(key: string, request: OddsRequest): Promise<void> {
    const running = { key, cache: this.#cache, controller: new AbortController() };
    this.#running = running;
    const result = await sweepEngine.request("odds", request, running.controller.signal);
    if (result.errors?.[0] !== STOPPED) running.cache.set(key, result);
    this.#running = undefined;
    scheduleRender();
  }
}
