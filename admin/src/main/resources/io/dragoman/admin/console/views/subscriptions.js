import { h } from "../core/dom.js";
import { badge, heading, name } from "../parts/blocks.js";
import { removeButton } from "../parts/dialogs.js";
import { listing, nameFilter } from "../parts/listing.js";
import { buttonsColumn, countColumn, rateColumn } from "../parts/table.js";

export function subscriptions(poller) {
  const list = listing(poller, {
    label: "Subscriptions",
    route: ["subscriptions"],
    key: ({ id }) => id,
    search: nameFilter(),
    toggle: { parameter: "slow", label: "Only slow consumers" },
    empty: ["No subscriptions", "Subscribe to a topic with any client, and it appears here."],
    columns: subscriptionColumns(() => list.refresh()),
  });
  return [heading("Subscriptions", "Who reads the topics, and how far behind they are."), list.element];
}

export function subscriptionColumns(refresh) {
  return [
    { title: "Name", cell: describe },
    countColumn("Waiting", "matched"),
    countColumn("In flight", "in_flight", "minor"),
    countColumn("Consumers", "consumers", "minor"),
    rateColumn("In/s", "enqueued", "minor"),
    rateColumn("Out/s", "acknowledged", "minor"),
    countColumn("Discarded", "discarded", "minor"),
    buttonsColumn((subscription) =>
      removeButton({
        noun: "subscription",
        text: [
          name(subscription.name),
          " loses its messages, and its consumers are ended. If it is an MQTT client's own, so is that client's session.",
        ],
        route: ["subscriptions", subscription.id],
        done: refresh,
      }),
    ),
  ];
}

function describe(subscription) {
  return [
    name(subscription.name),
    subscription.slow && badge("slow", "warning"),
    subscription.durable && badge("durable"),
    h("small", {}, name(subscription.topics.join(", "))),
  ];
}
