// A live line chart, drawn by uPlot, with a legend that gives the same values as text.
import { h, update } from "../core/dom.js";
import { clock } from "../core/format.js";
import uPlot from "../lib/uplot.js";

const HEIGHT = 170;
const SHORTEST_SPAN_SECONDS = 30;
const COLOURS = 6;

/** Steps between the axis's marks: whole numbers, and for sizes those that are round in KB and MB. */
export const DECIMAL_STEPS = Array.from({ length: 13 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();
export const BINARY_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

/** `show` takes times in seconds, and a Map from each line's label to its values, in which null leaves a gap. */
export function chart(title, { format, axisFormat = format, steps = DECIMAL_STEPS }, signal) {
  const legend = h("ul", { class: "legend" });
  const canvas = h("div", { class: "plot", "aria-hidden": "true" });
  const element = h("section", { class: "card chart" }, h("h2", {}, title), legend, canvas);
  let plot = null;
  let shownLabels = null;

  const resizing = new ResizeObserver(() => plot?.setSize(size()));
  resizing.observe(canvas);
  signal.addEventListener("abort", () => {
    resizing.disconnect();
    plot?.destroy();
  });

  function size() {
    return { width: canvas.clientWidth, height: HEIGHT };
  }

  /** The values under the pointer, or else the latest. */
  function fillLegend({ cursor, data }) {
    const index = cursor.idx ?? data[0].length - 1;
    legend.querySelectorAll("b").forEach((place, line) => {
      const value = data[line + 1][index] ?? null;
      update(place, value === null ? "–" : format(value));
    });
  }

  function rebuild(labels, data) {
    const entries = labels.map((label, line) =>
      h("li", { class: `line-${line % COLOURS}` }, h("span", {}, label), h("b", {})),
    );
    legend.replaceChildren(...entries);
    plot?.destroy();
    const options = {
      ...size(),
      ...frame(canvas, axisFormat, steps),
      series: [{}, ...entries.map(lineColouredLike)],
      hooks: { setCursor: [fillLegend], draw: [fillLegend] },
    };
    plot = new uPlot(options, data, canvas);
  }

  function show(times, lines) {
    const labels = [...lines.keys()];
    const data = [times, ...lines.values()];
    if (labels.join() === shownLabels) {
      plot.setData(data);
    } else {
      shownLabels = labels.join();
      rebuild(labels, data);
    }
  }
  return { element, show };
}

// A canvas knows no CSS, so at each drawing it borrows the theme's colours from elements.
function lineColouredLike(entry, line) {
  const stroke = () => getComputedStyle(entry).color;
  const fill = () => `color-mix(in srgb, ${stroke()} 9%, transparent)`;
  return { stroke, fill: line === 0 ? fill : undefined, width: 2, points: { show: false } };
}

function frame(canvas, axisFormat, steps) {
  const style = getComputedStyle(canvas);
  const axis = { stroke: () => style.color, font: `11px ${style.fontFamily}`, ticks: { show: false } };
  return {
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    padding: [10, 24, 0, 0],
    scales: {
      x: { range: (_plot, first, last) => [Math.min(first, last - SHORTEST_SPAN_SECONDS), last] },
      y: { range: (_plot, _least, most) => [0, Math.max(most * 1.15, 4)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 90,
        grid: { show: false },
        values: (_plot, marks) => marks.map((seconds) => clock(seconds * 1000)),
      },
      {
        ...axis,
        size: 58,
        incrs: steps,
        grid: { stroke: () => style.borderTopColor, width: 1 },
        values: (_plot, marks) => marks.map((mark) => axisFormat(mark)),
      },
    ],
  };
}
