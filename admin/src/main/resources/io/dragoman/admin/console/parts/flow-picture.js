// Draws the flow with D3: nodes that lead to their lists, and arrows as thick as their rates.
import { clip, rate, short, visible } from "../core/format.js";
import { placeOf } from "../core/places.js";
import { HEADER_HEIGHT, layOut, NODE_HEIGHT } from "./flow-layout.js";

const TITLES = { sender: "Senders", topic: "Topics", route: "Routes", queue: "Queues", receiver: "Receivers" };
const CHARACTER_WIDTH = 7.3;
const ARROWHEAD = 9;
const LOOP_REACH = 48;
const LABEL = { width: 50, height: 18 };

export function keyOf({ from, to }) {
  return JSON.stringify([from, to]);
}

/** D3 is fetched when the picture is first needed. Returns a function that draws a flow with its rates. */
export async function flowPicture(container) {
  await import("../lib/d3.js");
  const { d3 } = globalThis;
  const svg = d3.select(container).selectAll("svg").data([null]).join("svg");
  const [titles, arrows, labels, nodes] = ["titles", "arrows", "labels", "nodes"].map((layer) =>
    svg.selectAll(`g.${layer}`).data([null]).join("g").attr("class", layer),
  );

  return (flow, rates) => {
    const layout = layOut(flow, container.clientWidth);
    const measured = layout.arrows.map((arrow) => ({ ...arrow, rate: rates.of(keyOf(arrow)) }));
    const thickness = d3.scaleSqrt([0, Math.max(d3.max(measured, (arrow) => arrow.rate) ?? 0, 10)], [1.25, 5]);
    svg.attr("width", layout.width).attr("height", layout.height);
    titles
      .selectAll("text")
      .data(layout.columns)
      .join("text")
      .attr("x", ({ x, width }) => x + width / 2)
      .attr("y", HEADER_HEIGHT / 2)
      .text(({ kind }) => TITLES[kind]);
    drawArrows(arrows, measured, thickness);
    drawLabels(labels, measured);
    drawNodes(nodes, layout.nodes);
  };
}

function drawArrows(layer, arrows, thickness) {
  const groups = layer
    .selectAll("g")
    .data(arrows, keyOf)
    .join((added) => added.append("g").call(appendAll, "path", "polygon"))
    .classed("busy", (arrow) => arrow.rate > 0);
  groups
    .select("path")
    .attr("d", ({ points }) => pathThrough(points))
    .attr("stroke-width", (arrow) => thickness(arrow.rate ?? 0));
  groups.select("polygon").attr("points", ({ points }) => {
    const [x, y] = points.at(-1);
    const base = x - headingAtEnd(points) * ARROWHEAD;
    return `${x},${y} ${base},${y - ARROWHEAD * 0.6} ${base},${y + ARROWHEAD * 0.6}`;
  });
}

function drawLabels(layer, arrows) {
  const taken = [];
  const groups = layer
    .selectAll("g")
    .data(arrows, keyOf)
    .join((added) => added.append("g").call(appendAll, "rect", "text"))
    .classed("busy", (arrow) => arrow.rate > 0)
    .attr("transform", ({ points }) => `translate(${claimSpot(points, taken)})`);
  groups
    .select("rect")
    .attr("x", -LABEL.width / 2)
    .attr("y", -LABEL.height / 2)
    .attr("width", LABEL.width)
    .attr("height", LABEL.height)
    .attr("rx", LABEL.height / 2);
  groups.select("text").text((arrow) => `${arrow.rate >= 1000 ? short(arrow.rate) : rate(arrow.rate)}/s`);
}

function drawNodes(layer, nodes) {
  const links = layer
    .selectAll("a")
    .data(nodes, ({ id }) => id)
    .join((added) => added.append("a").call(appendAll, "title", "rect", "text"))
    .attr("class", ({ kind }) => kind)
    .attr("href", placeOfNode)
    .attr("transform", ({ column, y }) => `translate(${column.x},${y})`);
  links.select("title").text(({ label }) => visible(label));
  links
    .select("rect")
    .attr("y", -NODE_HEIGHT / 2)
    .attr("width", ({ column }) => column.width)
    .attr("height", NODE_HEIGHT)
    .attr("rx", ({ kind }) => (kind === "sender" || kind === "receiver" ? NODE_HEIGHT / 2 : 6));
  links
    .select("text")
    .attr("x", ({ column }) => column.width / 2)
    .text(({ kind, label, column }) => {
      const text = visible(kind === "route" ? label.split(":")[0] : label.replace(`${kind}://`, ""));
      return clip(text, Math.floor(column.width / CHARACTER_WIDTH) - 1);
    });
}

function appendAll(parent, ...tags) {
  for (const tag of tags) {
    parent.append(tag);
  }
}

function placeOfNode({ kind, label }) {
  if (kind === "queue" || kind === "topic") {
    const [, firstSegment] = /:\/\/([^.]*)/.exec(label) ?? [];
    return placeOf(`${kind}s`, { filter: firstSegment });
  }
  return kind === "route" ? null : placeOf("connections", { filter: label });
}

/** 1 if the arrow arrives from the left, else -1. */
function headingAtEnd(points) {
  return points.at(-1)[0] > points.at(-2)[0] ? 1 : -1;
}

/** A curve between two nodes of one column swings out to the right. */
function controlX([fromX], [toX]) {
  return fromX === toX ? fromX + LOOP_REACH : (fromX + toX) / 2;
}

function pathThrough(points) {
  const steps = points.map(([x, y], index) => {
    if (index % 2 === 0) {
      return `${index === 0 ? "M" : "L"}${x},${y}`;
    }
    const from = points[index - 1];
    const bend = controlX(from, [x]);
    const end = index === points.length - 1 ? x - headingAtEnd(points) * ARROWHEAD : x;
    return `C${bend},${from[1]} ${bend},${y} ${end},${y}`;
  });
  return steps.join("");
}

/** A point on the arrow that no other label covers: where it passes a column if it does, else near its middle. */
function claimSpot(points, taken) {
  const [from, to, beyond] = points;
  const bend = controlX(from, to);
  const candidates = [0.5, 0.35, 0.65, 0.25, 0.75].map((t) => [
    (1 - t) ** 3 * from[0] + 3 * (1 - t) * t * bend + t ** 3 * to[0],
    from[1] + (to[1] - from[1]) * t * t * (3 - 2 * t),
  ]);
  if (beyond) {
    candidates.unshift([(to[0] + beyond[0]) / 2, to[1]]);
  }
  const isFree = ([x, y]) =>
    taken.every(([otherX, otherY]) => Math.abs(x - otherX) > LABEL.width || Math.abs(y - otherY) > LABEL.height);
  taken.push(candidates.find(isFree) ?? candidates[0]);
  return taken.at(-1);
}
