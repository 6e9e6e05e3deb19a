// One queue: its figures, the messages that wait in it, and what can be done with them.
import { change } from "../core/api.js";
import { h, update } from "../core/dom.js";
import { bytes, count, moment, plural, rate } from "../core/format.js";
import { Rates } from "../core/rates.js";
import { button, figures, heading, link, name } from "../parts/blocks.js";
import { destinationButtons, watchDestination } from "../parts/destinations.js";
import { removeButton, toast, toastProblem } from "../parts/dialogs.js";
import { listing } from "../parts/listing.js";
import { messageOpener, PREVIEW_BYTES } from "../parts/message.js";
import { askToMove, askToRetry } from "../parts/moves.js";
import { stateOf } from "./queues.js";

export function queue(poller, { name: queueName = "" }) {
  const rates = new Rates();
  const state = h("span", {});
  const now = figures("Depth", "Consumers", "In/s", "Out/s", "Expired");
  let paused = false;
  const pause = button("Pause", () => {
    change("POST", ["queues", queueName, paused ? "resume" : "pause"]).then(watch.refresh, toastProblem);
  });

  function show(queue) {
    paused = queue.paused;
    rates.read(performance.now(), Object.entries(queue));
    update(pause, paused ? "Resume" : "Pause");
    update(state, stateOf(queue));
    now.show(
      [count(queue.depth), bytes(queue.bytes)],
      [count(queue.consumers), `${count(queue.in_flight)} in flight`],
      [rate(rates.of("enqueued")), `${count(queue.enqueued)} in all`],
      [rate(rates.of("acknowledged")), `${count(queue.acknowledged)} in all`],
      [count(queue.expired), `${count(queue.discarded)} discarded`],
    );
  }

  const messages = [h("h2", {}, "Waiting messages"), browser(poller, queueName)];
  const watch = watchDestination(poller, "queue", queueName, show, now.element, messages);
  return [
    heading(name(queueName), [link("queues", {}, "Queues"), state], pause, destinationButtons("queue", queueName)),
    watch.elements,
  ];
}

function browser(poller, queueName) {
  const route = ["queues", queueName, "messages"];
  const refresh = () => list.refresh();
  const matching = () => (list.filters.selector ? { selector: list.filters.selector } : {});
  const purge = removeButton({
    verb: "Purge",
    noun: "queue",
    text: ["All that waits in ", name(queueName), " is deleted for good, whatever the selector."],
    route,
    done({ purged }) {
      toast(`Purged ${plural(purged, "message")}.`);
      refresh();
    },
  });
  const opener = (message) =>
    messageOpener(message.body, [...route, message.id], (close) =>
      buttonsFor(queueName, message, () => {
        close();
        refresh();
      }),
    );
  const list = listing(poller, {
    label: "Waiting messages",
    route,
    query: { max_body: PREVIEW_BYTES },
    key: (message) => message.id,
    search: { parameter: "selector", label: "Selector, such as region = 'eu'" },
    tools: [
      button("Move…", () => askToMove(queueName, matching(), refresh)),
      button("Retry…", () => askToRetry(queueName, matching(), refresh)),
      purge,
    ],
    empty: ["No message is waiting", "Those that consumers hold are not listed. Pause the queue to catch new ones."],
    columns: [
      { title: "Body", kind: "wide", cell: opener },
      { title: "Sent to", kind: "minor", cell: originOf },
      { title: "Created", kind: "minor time", cell: (message) => moment(message.created_at) ?? name(null) },
      { title: "Size", kind: "number", cell: (message) => bytes(message.body.size) },
    ],
  });
  return list.element;
}

function propertyOf(message, wanted) {
  return message.properties.find((property) => property.name === wanted)?.value;
}

function originOf(message) {
  const reason = propertyOf(message, "dragoman_reason");
  return [name(propertyOf(message, "dragoman_source") ?? message.address), reason && h("small", {}, name(reason))];
}

function buttonsFor(queueName, message, done) {
  const scope = { ids: [message.id] };
  return [
    button("Move…", () => askToMove(queueName, scope, done)),
    propertyOf(message, "dragoman_source") && button("Retry…", () => askToRetry(queueName, scope, done)),
    removeButton({
      noun: "message",
      text: "It is deleted for good.",
      route: ["queues", queueName, "messages", message.id],
      done,
    }),
  ];
}
