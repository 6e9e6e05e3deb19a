// The list of topics, and one topic with its subscriptions.
import { h, update } from "../core/dom.js";
import { count, rate } from "../core/format.js";
import { Rates } from "../core/rates.js";
import { badge, emptyState, figures, heading, link, name } from "../parts/blocks.js";
import { createButton, destinationButtons, watchDestination } from "../parts/destinations.js";
import { listing, nameFilter } from "../parts/listing.js";
import { countColumn, rateColumn, table } from "../parts/table.js";
import { subscriptionColumns } from "./subscriptions.js";

export function topics(poller) {
  const list = listing(poller, {
    label: "Topics",
    route: ["topics"],
    key: (each) => each.name,
    search: nameFilter(),
    empty: ["No topics yet", "A topic appears when a client publishes to it. You can also create one here."],
    columns: [
      { title: "Name", cell: (each) => [link("topic", { name: each.name }, name(each.name)), slowMark(each)] },
      countColumn("Subscriptions", "subscription_count"),
      rateColumn("In/s", "published"),
      countColumn("Published", "published", "minor"),
      countColumn("Held", "held", "minor"),
    ],
  });
  return [heading("Topics", "Each message goes to every subscription.", createButton("topic")), list.element];
}

export function topic(poller, { name: topicName = "" }) {
  const rates = new Rates();
  const now = figures("In/s", "Subscriptions", "Held");
  const columns = subscriptionColumns(() => watch.refresh());
  const rows = table("Subscriptions", columns, ({ id }) => id);
  const notice = h("div", {});

  function show({ published, held, subscription_count: total, subscriptions }) {
    rates.read(performance.now(), [["published", published]]);
    now.show(
      [rate(rates.of("published")), `${count(published)} in all`],
      [count(total), total > subscriptions.length && `the first ${subscriptions.length} are listed`],
      [count(held), "for a first subscription"],
    );
    rows.show(subscriptions);
    update(notice, total === 0 && emptyState("Nobody subscribes", "Subscribe with any client, and it appears here."));
  }

  const subscribers = [h("h2", {}, "Subscriptions"), h("section", { class: "card" }, rows.element, notice)];
  const watch = watchDestination(poller, "topic", topicName, show, now.element, subscribers);
  return [
    heading(name(topicName), link("topics", {}, "Topics"), destinationButtons("topic", topicName)),
    watch.elements,
  ];
}

function slowMark({ subscriptions }) {
  return subscriptions.some(({ slow }) => slow) && badge("slow consumer", "warning");
}
