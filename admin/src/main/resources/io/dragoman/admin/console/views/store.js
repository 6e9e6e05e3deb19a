// The store's state, and what holds its space.
import { h, update } from "../core/dom.js";
import { bytes, count, visible } from "../core/format.js";
import { addressLink, card, emptyState, figures, heading, link, name } from "../parts/blocks.js";
import { countColumn, table } from "../parts/table.js";

export function store(poller) {
  const place = h("span", {});
  const warning = h("div", { class: "callouts" });
  const now = figures("State", "Used", "Still needed", "Segments");
  const notice = h("div", {});
  const holdings = table(
    "Largest holders",
    [
      {
        title: "Queue or subscription",
        cell: ({ owner }) => (owner ? addressLink(owner) : "The broker's own records"),
      },
      { title: "Share", kind: "minor", cell: ({ share }) => h("meter", { value: share, "aria-label": "Share" }) },
      countColumn("Messages", "messages"),
      { title: "Size", kind: "number", cell: (holding) => bytes(holding.bytes) },
    ],
    ({ rank }) => rank,
  );

  poller.every(5000, async (get) => {
    const status = await get(["store"]);
    const total = status.holdings.reduce((sum, holding) => sum + holding.bytes, 0) || 1;
    update(place, name(status.place));
    update(warning, storeWarning(status));
    now.show(
      [status.state],
      [bytes(status.used_bytes), limitOf(status)],
      [bytes(status.live_bytes)],
      [count(status.segments)],
    );
    holdings.show(status.holdings.map((holding, rank) => ({ ...holding, rank, share: holding.bytes / total })));
    update(
      notice,
      status.holdings.length === 0 &&
        emptyState("Nothing is stored", "Persistent messages appear here while they wait."),
    );
  });

  return [heading("Store", place), warning, now.element, card("Largest holders", holdings.element, notice)];
}

export function limitOf({ max_bytes: most }) {
  return most ? `of at most ${bytes(most)}` : "no limit is set";
}

export function storeWarning({ state, outage }) {
  if (state === "available") {
    return null;
  }
  const advice =
    state === "full"
      ? ["Drain or purge its ", link("store", {}, "largest holders"), ", or give it more room."]
      : [visible(outage ?? ""), " The broker's log has more."];
  return h("p", { class: "callout bad" }, h("strong", {}, `The store is ${state}. `), advice);
}
