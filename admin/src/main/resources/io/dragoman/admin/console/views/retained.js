import { bytes } from "../core/format.js";
import { heading, name } from "../parts/blocks.js";
import { removeButton } from "../parts/dialogs.js";
import { listing, nameFilter } from "../parts/listing.js";
import { messageOpener, PREVIEW_BYTES } from "../parts/message.js";
import { buttonsColumn } from "../parts/table.js";

export function retained(poller) {
  const list = listing(poller, {
    label: "Retained values",
    route: ["retained"],
    query: { max_body: PREVIEW_BYTES },
    key: ({ topic }) => topic,
    search: nameFilter("Filter by topic"),
    empty: ["No retained values", "Publish to a topic with the retain flag, and its last value appears here."],
    columns: [
      { title: "Topic", cell: ({ topic }) => name(topic) },
      { title: "Value", kind: "wide", cell: ({ topic, message }) => messageOpener(message.body, ["retained", topic]) },
      { title: "Size", kind: "number minor", cell: ({ message }) => bytes(message.body.size) },
      buttonsColumn(({ topic }) =>
        removeButton({
          verb: "Clear",
          noun: "value",
          text: ["New subscribers of ", name(topic), " will start with nothing."],
          route: ["retained", topic],
          done: list.refresh,
        }),
      ),
    ],
  });
  return [heading("Retained values", "What a new subscriber of a topic is given first."), list.element];
}
