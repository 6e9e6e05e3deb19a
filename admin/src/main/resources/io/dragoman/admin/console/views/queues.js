import { bytes } from "../core/format.js";
import { badge, heading, link, name } from "../parts/blocks.js";
import { createButton } from "../parts/destinations.js";
import { listing, nameFilter } from "../parts/listing.js";
import { countColumn, rateColumn } from "../parts/table.js";

export function queues(poller) {
  const list = listing(poller, {
    label: "Queues",
    route: ["queues"],
    key: (queue) => queue.name,
    search: nameFilter(),
    empty: [
      "No queues yet",
      "A queue appears when a client sends to it or reads from it. You can also create one here.",
    ],
    columns: [
      { title: "Name", cell: (queue) => [link("queue", { name: queue.name }, name(queue.name)), stateOf(queue)] },
      countColumn("Depth", "depth"),
      countColumn("In flight", "in_flight", "minor"),
      countColumn("Consumers", "consumers"),
      rateColumn("In/s", "enqueued", "minor"),
      rateColumn("Out/s", "acknowledged", "minor"),
      { title: "Size", kind: "number minor", cell: (queue) => bytes(queue.bytes) },
    ],
  });
  return [heading("Queues", "Each message goes to one consumer.", createButton("queue")), list.element];
}

export function stateOf({ paused, depth, consumers }) {
  return paused ? badge("paused", "warning") : depth > 0 && consumers === 0 && badge("no consumer");
}
