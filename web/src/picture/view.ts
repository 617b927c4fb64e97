// Draws the combat from above as an SVG: each unit's ranks, its casualties, and the arcs that it attacks.

import { html, nothing, svg } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import type { DrawnUnit, ResolveResponse } from "../engine/protocol";
import type { ResultHeader } from "../engine/results";
import { formatCount, underscoresToSpaces } from "../util/format";
import type { Html } from "../util/html";
import { type BaseSize, type Model, type UnitBlock, unitBlocks } from "./blocks";
import { boundingBox, type Box, GAP, separation } from "./geometry";
import { layOutLabels, type PlacedLabel } from "./labels";
import { type Contact, layOutBlocks, type PlacedBlock } from "./layout";

const ASPECT_RATIO = 1.6;
/** The width of the view box, as a multiple of the labels' font size. */
const VIEW_WIDTH_EM = 26;
/** In plain bases. This keeps a small combat from being drawn huge. */
const MIN_VIEW_WIDTH = 17;
const MAX_NAME_LENGTH = 18;

function altText({ engagements, bystanders }: ResultHeader): string {
  const sentences = engagements.map(({ unit, attacks, arc }) =>
    arc === "front"
      ? `${unit} and ${attacks} fight front to front.`
      : `${unit} attack the ${underscoresToSpaces(arc)} of ${attacks}.`,
  );
  return [...sentences, ...bystanders.map((name) => `${name} are not fighting.`)].join(" ");
}

function drawModel({ x, y, isSlain, emblem }: Model, { width, depth }: BaseSize, facing: number): Html {
  const marks = {
    slain: svg`<path class="cross" d="M-.2-.2.2.2M.2-.2-.2.2" />`,
    leader: svg`<path class="emblem" d="M0-.3.26 0 0 .3-.26 0z" />`,
    banner: svg`<path class="emblem" transform="rotate(${-90 * facing})" d="M-.22-.3h.5l-.13.17.13.17h-.41v.28h-.09z" />`,
    plain: svg`<path class="facing-mark" d="M-.17 ${0.42 - depth / 2}l.17-.16.17.16" />`,
  };
  return svg`
    <g class=${isSlain ? "model slain" : "model"} transform="translate(${x} ${y})">
      <rect x=${0.05 - width / 2} y=${0.05 - depth / 2} width=${width - 0.1} height=${depth - 0.1} rx=".13" />
      ${marks[isSlain ? "slain" : (emblem ?? "plain")]}
    </g>`;
}

function drawBlock({ block, x, y, facing }: PlacedBlock): Html {
  // A block with too many models is drawn as one model of the block's size.
  const models =
    block.models.length > 0
      ? block.models.map((model) => drawModel(model, block.base, facing))
      : drawModel({ x: 0, y: 0, isSlain: false }, block, facing);
  return svg`
    <g class="block side-${block.sideIndex}" data-unit=${block.name} transform="translate(${x} ${y}) rotate(${90 * facing})">
      ${models}
    </g>`;
}

/** Draws an arrow for a flank or rear attack, or a line between blocks that could not be placed touching. */
function drawContact({ attacker, target, arc }: Contact): Html {
  const gap = separation(attacker, target);
  const isTouching = Math.max(gap.x, gap.y) <= 1.5 * GAP && Math.min(gap.x, gap.y) < 0;
  if (!isTouching) {
    return svg`<path class="contact-line" d="M${attacker.x} ${attacker.y}L${target.x} ${target.y}" />`;
  }
  if (arc === "front") return nothing;
  // The arrow goes in the middle of the stretch of edge that the two blocks share.
  const midpoint = (axis: "x" | "y", size: "width" | "height"): number => {
    const start = Math.max(attacker[axis] - attacker[size] / 2, target[axis] - target[size] / 2);
    const end = Math.min(attacker[axis] + attacker[size] / 2, target[axis] + target[size] / 2);
    return (start + end) / 2;
  };
  return svg`<path class="attack" transform="translate(${midpoint("x", "width")} ${midpoint("y", "height")}) rotate(${90 * attacker.facing})" d="M0-.62.62.3 0 .12-.62.3z" />`;
}

const truncate = (name: string): string =>
  name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name;

function caption({ modelCount, slainCount }: UnitBlock): string {
  if (modelCount === null) return "";
  return slainCount > 0 ? `${slainCount} of ${modelCount} slain` : formatCount(modelCount, "model");
}

const drawLabel = ({ block, x, y }: PlacedLabel, fontSize: number): Html => svg`
  <g class="label side-${block.sideIndex}" transform="translate(${x} ${y}) scale(${fontSize / 16})">
    <text y="-2">${truncate(block.name)}</text><text class="caption" y="14">${caption(block)}</text>
  </g>`;

/** The width of a view box that holds `bounds` with a margin. */
const viewWidth = (bounds: Box): number =>
  Math.max(MIN_VIEW_WIDTH, bounds.width * 1.08, bounds.height * 1.1 * ASPECT_RATIO);

function drawCombat(units: DrawnUnit[], result: ResultHeader): Html {
  const { placed, contacts } = layOutBlocks(unitBlocks(units), result.engagements);
  // The text is not measured. Its size is estimated from the average width of a character.
  const labelsAt = (fontSize: number): PlacedLabel[] =>
    layOutLabels(placed, (block) => ({
      width: fontSize * Math.max(0.58 * truncate(block.name).length, 0.46 * caption(block).length),
      height: 2.1 * fontSize,
    }));
  // The font size depends on the view box, which must hold the labels. Three passes are close enough.
  let fontSize = 0;
  for (let pass = 0; pass < 3; pass++) {
    fontSize = viewWidth(boundingBox([...placed, ...labelsAt(fontSize)])) / VIEW_WIDTH_EM;
  }
  const labels = labelsAt(fontSize);
  const bounds = boundingBox([...placed, ...labels]);
  const width = viewWidth(bounds);
  const height = width / ASPECT_RATIO;
  return html`
    <svg
      role="img"
      aria-label=${altText(result)}
      viewBox="${bounds.x - width / 2} ${bounds.y - height / 2} ${width} ${height}"
    >
      ${placed.map(drawBlock)}${contacts.map(drawContact)}${labels.map((label) => drawLabel(label, fontSize))}
    </svg>
  `;
}

/** The last combat that could be drawn. It stays in view while there are errors. */
let drawn: { units: DrawnUnit[]; result: ResultHeader } | undefined;

export function picture(response: ResolveResponse | undefined): Html {
  if (response?.picture && response.result && response.result !== drawn?.result) {
    drawn = { units: response.picture, result: response.result };
  }
  return html`<div class="picture">
    ${guard([drawn], () => drawn && drawCombat(drawn.units, drawn.result))}
  </div>`;
}
