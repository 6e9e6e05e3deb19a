// The whole broker at a glance.
import { h, update } from "../core/dom.js";
import { bytes, count, duration, plural, rate, short, visible } from "../core/format.js";
import { LONGEST_GAP_MILLIS, Rates } from "../core/rates.js";
import { figures, heading, link } from "../parts/blocks.js";
import { BINARY_STEPS, chart } from "../parts/chart.js";
import { limitOf, storeWarning } from "./store.js";

const HISTORY_MILLIS = 5 * 60_000;

// These outlive the view, so the charts are still there after a look at another.
const rates = new Rates();
let samples = [];

export function overview(poller) {
  const subtitle = h("span", {}, "Asking the broker…");
  const callouts = h("div", { class: "callouts" });
  const now = figures("Received/s", "Delivered/s", "Backlog", "Connections", "Disk");
  const counts = { format: count, axisFormat: short };
  const charts = {
    rates: chart("Messages a second", { format: rate, axisFormat: short }, poller.signal),
    backlog: chart("Backlog", counts, poller.signal),
    connections: chart("Connections by protocol", counts, poller.signal),
    disk: chart("Disk", { format: bytes, steps: BINARY_STEPS }, poller.signal),
  };
  const undelivered = figures("Matched by nobody", "Expired", "Discarded", "Dead-lettered");

  poller.every(1000, async (get) => {
    const broker = await get(["overview"]);
    const { messages, backlog, store } = broker;
    record(broker);
    update(subtitle, describe(broker));
    update(callouts, calloutsFor(broker));
    now.show(
      [rate(rates.of("received")), `${count(messages.received)} in all`],
      [rate(rates.of("delivered")), `${count(messages.delivered)} in all`],
      [count(backlog.messages), link("queues", {}, plural(broker.queues, "queue"))],
      [count(broker.connections), link("subscriptions", {}, plural(broker.subscriptions, "subscription"))],
      [bytes(store.used_bytes), link("store", {}, limitOf(store))],
    );
    undelivered.show(
      ...["unmatched", "expired", "discarded", "dead_lettered"].map((counter) => [
        count(messages[counter]),
        `${rate(rates.of(counter))}/s`,
      ]),
    );
    const times = samples.map(({ time }) => time / 1000);
    for (const [subject, { show }] of Object.entries(charts)) {
      show(times, linesOf(subject));
    }
  });

  return [
    heading("Overview", subtitle),
    callouts,
    now.element,
    h(
      "div",
      { class: "charts" },
      Object.values(charts).map(({ element }) => element),
    ),
    h("h2", {}, "Not delivered, since the start"),
    undelivered.element,
  ];
}

function describe(broker) {
  const heap = `heap ${bytes(broker.heap_used_bytes)} of ${bytes(broker.heap_max_bytes)}`;
  return `Dragoman ${broker.version} · up for ${duration(broker.time - broker.started_at)} · ${heap}`;
}

function calloutsFor({ store, slow_subscriptions: slow, messages, backlog }) {
  return [
    storeWarning(store),
    slow > 0 &&
      h(
        "p",
        { class: "callout warning" },
        `${plural(slow, "subscription")} cannot keep up. `,
        link("subscriptions", { slow: true }, "See the slow consumers"),
      ),
    backlog.in_transit > 0 &&
      h("p", { class: "callout" }, `On the way between partitions: ${plural(backlog.in_transit, "message")}.`),
    messages.received + backlog.messages === 0 &&
      h(
        "p",
        { class: "callout" },
        "No message has arrived yet. Connect a client, or ",
        link("send", {}, "send one"),
        ".",
      ),
  ];
}

function record({ time, messages, backlog, connections_by_protocol: connections, store }) {
  rates.read(time, Object.entries(messages));
  samples = samples.filter((sample) => sample.time > time - HISTORY_MILLIS && sample.time < time);
  if (time - samples.at(-1)?.time > LONGEST_GAP_MILLIS) {
    samples.push({ time: time - 1 });
  }
  samples.push({
    time,
    rates: { Received: rates.of("received"), Delivered: rates.of("delivered") },
    backlog: { Unacknowledged: backlog.messages, "In flight": backlog.in_flight },
    connections: Object.fromEntries(Object.entries(connections).sort()),
    disk: { Used: store.used_bytes, "Still needed": store.live_bytes },
  });
}

/** A sample without the subject marks a gap. One that only lacks a line, such as a protocol's, counts as zero. */
function linesOf(subject) {
  const labels = new Set(samples.flatMap((sample) => Object.keys(sample[subject] ?? {})));
  const valueIn = (values, label) => (label in values ? values[label] : 0);
  return new Map(
    [...labels].map((label) => [
      visible(label),
      samples.map((sample) => (sample[subject] ? valueIn(sample[subject], label) : null)),
    ]),
  );
}
