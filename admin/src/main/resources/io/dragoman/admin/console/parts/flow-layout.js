// Places the flow's nodes in one column for each kind. An arrow that passes a column gets a slot of its own there, so
// it never runs through a node.

export const NODE_HEIGHT = 38;
export const HEADER_HEIGHT = 34;

const KINDS = ["sender", "topic", "route", "queue", "receiver"];
const WIDTHS = { sender: 88, topic: 136, route: 116, queue: 136, receiver: 88 };
const NARROWEST_GAP = 80;
const WIDEST_GAP = 260;
const ROW_HEIGHT = 72;
const PASSAGE_HEIGHT = 40;
const MARGIN = 4;
const SWEEPS = 4;

/** Gives columns and nodes their `x`, `y` and `width`, and each arrow the `points` that it passes through. */
export function layOut({ nodes, edges }, availableWidth) {
  const columns = KINDS.filter((kind) => nodes.some((node) => node.kind === kind)).map((kind) => ({
    kind,
    width: WIDTHS[kind],
    slots: [],
  }));
  const slots = new Map();
  for (const node of nodes.toSorted((one, other) => one.label.localeCompare(other.label))) {
    const column = columns.find(({ kind }) => kind === node.kind);
    slots.set(node.id, addSlot(column, { ...node, height: ROW_HEIGHT }));
  }
  const chains = edges
    .filter(({ from, to }) => slots.has(from) && slots.has(to))
    .map((edge) => ({ edge, chain: connect(columns, slots.get(edge.from), slots.get(edge.to)) }));

  const height = HEADER_HEIGHT + Math.max(0, ...columns.map(heightOf));
  untangle(columns, height);
  const width = spread(columns, availableWidth);
  const arrows = chains.map(({ edge, chain }) => ({ ...edge, points: pointsAlong(chain) }));
  return { width, height, columns, nodes: [...slots.values()], arrows };
}

function addSlot(column, slot) {
  column.slots.push(Object.assign(slot, { column, neighbours: [] }));
  return slot;
}

function connect(columns, source, target) {
  const [from, to] = [source, target].map(({ column }) => columns.indexOf(column));
  const passed = from < to ? columns.slice(from + 1, to) : columns.slice(to + 1, from).reverse();
  const chain = [source, ...passed.map((column) => addSlot(column, { height: PASSAGE_HEIGHT })), target];
  chain.slice(1).forEach((slot, index) => {
    slot.neighbours.push(chain[index]);
    chain[index].neighbours.push(slot);
  });
  return chain;
}

function heightOf({ slots }) {
  return slots.reduce((sum, slot) => sum + slot.height, 0);
}

/** Sorts each column by where its slots' neighbours are, from alternate sides, so that few arrows cross. */
function untangle(columns, height) {
  for (const column of columns) {
    stack(column, height);
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const order = sweep % 2 === 0 ? columns : columns.toReversed();
    order.slice(1).forEach((column, index) => {
      const pulls = new Map(column.slots.map((slot) => [slot, pullOn(slot, order[index])]));
      column.slots.sort((one, other) => pulls.get(one) - pulls.get(other));
      stack(column, height);
    });
  }
}

function pullOn(slot, column) {
  const pulling = slot.neighbours.filter((neighbour) => neighbour.column === column);
  return pulling.length === 0 ? slot.y : pulling.reduce((sum, { y }) => sum + y, 0) / pulling.length;
}

function stack(column, height) {
  const slack = (height - HEADER_HEIGHT - heightOf(column)) / (column.slots.length + 1);
  let top = HEADER_HEIGHT + slack;
  for (const slot of column.slots) {
    slot.y = top + slot.height / 2;
    top += slot.height + slack;
  }
}

/** Returns the width that the columns take. */
function spread(columns, availableWidth) {
  const spare = availableWidth - 2 * MARGIN - columns.reduce((sum, { width }) => sum + width, 0);
  const gap = Math.min(Math.max(spare / Math.max(columns.length - 1, 1), NARROWEST_GAP), WIDEST_GAP);
  let left = MARGIN;
  for (const column of columns) {
    column.x = left;
    left += column.width + gap;
  }
  return Math.max(left - gap + MARGIN, 0);
}

/** Every two points are the ends of a curve between columns. Straight lines join the curves. */
function pointsAlong(chain) {
  return chain.slice(1).flatMap((to, index) => {
    const from = chain[index];
    const side = ({ column, y }, onTheRight) => [column.x + (onTheRight ? column.width : 0), y];
    return [side(from, from.column.x <= to.column.x), side(to, from.column.x >= to.column.x)];
  });
}
