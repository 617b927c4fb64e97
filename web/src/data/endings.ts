// Tells apart the things that can follow a round, so that the players can pick the one that their dice gave.

import { canonicalJson } from "../util/records";
import type { Combat, Facts } from "./combat";

export type Sequel = { kind: "over"; prevailed: string | null } | { kind: "next"; combat: Combat };

/** A value of a unit or fighter that is not the same in every sequel. With no key, it says that the unit has gone. */
export type Difference = [owner: string, key?: string, value?: unknown];

export interface Ending {
  /** Stays the same for as long as the same things can follow. */
  id: string;
  sequel: Sequel;
  chance: number;
  differences: Difference[];
}

/** Every unit and fighter, by a name that is unique in the combat. */
const membersOf = ({ unit: units }: Combat): Map<string, Facts> =>
  new Map(
    units.flatMap(({ fighter = [], ...unit }): [string, Facts][] => [
      [unit.name, unit],
      ...fighter.map((it): [string, Facts] => [`${it.name} in ${unit.name}`, it]),
    ]),
  );

function differencesOf(own: Map<string, Facts>, all: Map<string, Facts>[]): Difference[] {
  return [...new Set(all.flatMap((members) => [...members.keys()]))].flatMap((name): Difference[] => {
    const facts = own.get(name);
    if (!facts) return [[name]];
    const versions = all.map((members) => members.get(name)).filter((it) => it !== undefined);
    const varies = (key: string): boolean => new Set(versions.map((it) => canonicalJson(it[key]))).size > 1;
    return Object.keys(facts)
      .filter(varies)
      .map((key) => [name, key, facts[key]]);
  });
}

export function endingsOf(sequels: [Sequel, number][]): Ending[] {
  const all = sequels.flatMap(([sequel]) => (sequel.kind === "next" ? membersOf(sequel.combat) : []));
  return sequels.map(([sequel, chance]) => {
    const differences = sequel.kind === "next" ? differencesOf(membersOf(sequel.combat), all) : [];
    return { id: canonicalJson(sequel.kind === "next" ? differences : sequel), sequel, chance, differences };
  });
}

/** What follows, if only one thing can or the players have picked one. */
export function settledSequel(sequels: [Sequel, number][], ending: string | undefined): Sequel | undefined {
  return sequels.length === 1 ? sequels[0]?.[0] : endingsOf(sequels).find(({ id }) => id === ending)?.sequel;
}
