// Draws the combat from above: the ranks, who is in whose flank, and the fallen.

import { html, nothing, svg } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import type { ResolveResponse } from "../engine/protocol";
import type { ResultHeader } from "../engine/results";
import { formatCount, underscoresToSpaces } from "../util/format";
import { type UnitBlock, unitBlocks, type Model } from "./blocks";
import { separation, boundingBox, type Box, GAP } from "./boxes";
import { layOutBlocks, type Contact, layOutLabels, type PlacedBlock } from "./layout";

/** The frame's shape, and its width in heights of a letter. */
const ASPECT = 1.6;
const LETTERS = 26;
/** The fewest bases across the frame, so that a skirmish is not drawn huge. */
const NARROWEST = 17;
const LONGEST_NAME = 18;

function story({ engagements, bystanders }: ResultHeader): string {
  const fights = engagements.map(({ unit, attacks, arc }) =>
    arc === "front"
      ? `${unit} and ${attacks} fight front to front.`
      : `${unit} attack the ${underscoresToSpaces(arc)} of ${attacks}.`,
  );
  return [...fights, ...bystanders.map((name) => `${name} are not fighting.`)].join(" ");
}

function model({ x, y, isSlain, emblem }: Model, [width, length]: UnitBlock["base"], facing: number) {
  const marks = {
    slain: svg`<path class="cross" d="M-.2-.2.2.2M.2-.2-.2.2" />`,
    leader: svg`<path class="emblem" d="M0-.3.26 0 0 .3-.26 0z" />`,
    standard: svg`<path class="emblem" transform="rotate(${-90 * facing})" d="M-.22-.3h.5l-.13.17.13.17h-.41v.28h-.09z" />`,
    plain: svg`<path class="nose" d="M-.17 ${0.42 - length / 2}l.17-.16.17.16" />`,
  };
  return svg`
    <g class=${isSlain ? "model slain" : "model"} transform="translate(${x} ${y})">
      <rect x=${0.05 - width / 2} y=${0.05 - length / 2} width=${width - 0.1} height=${length - 0.1} rx=".13" />
      ${marks[isSlain ? "slain" : (emblem ?? "plain")]}
    </g>`;
}

const drawn = ({ block, x, y, facing }: PlacedBlock) => svg`
  <g class="block side-${block.side}" data-unit=${block.name} transform="translate(${x} ${y}) rotate(${90 * facing})">
    ${block.models.length > 0 ? block.models.map((it) => model(it, block.base, facing)) : model({ x: 0, y: 0, isSlain: false }, [block.width, block.depth], facing)}
  </g>`;

/** A mark where two blocks touch. Those that could not be drawn touching are joined by a line. */
function clash({ attacker, target, arc }: Contact) {
  const [sideways, lengthways] = separation(attacker, target);
  if (Math.max(sideways, lengthways) > 1.5 * GAP || Math.min(sideways, lengthways) >= 0) {
    return svg`<path class="reach" d="M${attacker.x} ${attacker.y}L${target.x} ${target.y}" />`;
  }
  if (arc === "front") return nothing;
  const middle = (axis: "x" | "y", size: "width" | "height") =>
    (Math.max(attacker[axis] - attacker[size] / 2, target[axis] - target[size] / 2) +
      Math.min(attacker[axis] + attacker[size] / 2, target[axis] + target[size] / 2)) /
    2;
  return svg`<path class="attack" transform="translate(${middle("x", "width")} ${middle("y", "height")}) rotate(${90 * attacker.facing})" d="M0-.62.62.3 0 .12-.62.3z" />`;
}

const shortened = (name: string) =>
  name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
const tally = ({ count, slain }: UnitBlock) =>
  slain > 0 ? `${slain} of ${count} slain` : formatCount(count, "model");
const span = (box: Box) => Math.max(NARROWEST, box.width * 1.08, box.height * 1.1 * ASPECT);

function scene({ readings, result }: ResolveResponse) {
  const { placed, contacts } = layOutBlocks(unitBlocks(readings), result.engagements);
  const labelled = (letter: number) =>
    layOutLabels(placed, (block) => ({
      width: letter * Math.max(0.58 * shortened(block.name).length, 0.46 * tally(block).length),
      height: 2.1 * letter,
    }));
  // Names are sized by the frame, which their own size widens.
  const fitted = (letter: number) => span(boundingBox([...placed, ...labelled(letter)])) / LETTERS;
  const letter = fitted(fitted(fitted(0)));
  const labels = labelled(letter);
  const whole = boundingBox([...placed, ...labels]);
  const [width, height] = [span(whole), span(whole) / ASPECT];
  const name = ({ block, x, y }: (typeof labels)[number]) => svg`
    <g class="label side-${block.side}" transform="translate(${x} ${y}) scale(${letter / 16})">
      <text y="-2">${shortened(block.name)}</text><text class="losses" y="14">${tally(block)}</text>
    </g>`;
  return html`
    <svg
      role="img"
      aria-label=${story(result)}
      viewBox="${whole.x - width / 2} ${whole.y - height / 2} ${width} ${height}"
    >
      ${placed.map(drawn)}${contacts.map(clash)}${labels.map(name)}
    </svg>
  `;
}

export const picture = (resolved: ResolveResponse | undefined) =>
  html`<div class="picture">${guard([resolved], () => resolved && scene(resolved))}</div>`;
