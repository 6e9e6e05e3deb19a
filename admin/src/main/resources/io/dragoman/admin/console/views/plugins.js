import { h } from "../core/dom.js";
import { visible } from "../core/format.js";
import { badge, heading, name } from "../parts/blocks.js";
import { listing } from "../parts/listing.js";

export function plugins(poller) {
  const list = listing(poller, {
    label: "Plugins",
    route: ["plugins"],
    key: ({ id, version, error }) => JSON.stringify([id, version, error]),
    empty: ["No plugins", "Without one the broker speaks no protocol. Put jars into its plugins folder."],
    columns: [
      { title: "Plugin", cell: ({ id, error }) => [name(id), error && h("small", {}, visible(error))] },
      { title: "State", cell: ({ state }) => badge(state, state === "started" ? "good" : "bad") },
      { title: "Version", cell: ({ version }) => name(version) },
      { title: "Protocols", kind: "minor", cell: ({ protocols }) => name(protocols.join(", ")) },
    ],
  });
  return [
    heading("Plugins", "The jars in the plugins folder, which may come and go while the broker runs."),
    list.element,
  ];
}
