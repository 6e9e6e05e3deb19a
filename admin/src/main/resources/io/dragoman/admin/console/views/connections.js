import { moment } from "../core/format.js";
import { badge, heading, link, name } from "../parts/blocks.js";
import { removeButton } from "../parts/dialogs.js";
import { listing, nameFilter } from "../parts/listing.js";
import { buttonsColumn } from "../parts/table.js";

export function connections(poller) {
  const list = listing(poller, {
    label: "Connections",
    route: ["connections"],
    key: ({ id }) => id,
    search: nameFilter("Filter by client id, protocol, user or address"),
    empty: ["Nobody is connected", "Point a client at one of the ports in the broker's ready line."],
    columns: [
      { title: "Client id", cell: (connection) => name(connection.client_id) },
      {
        title: "Protocol",
        cell: ({ protocol, tls, websocket }) => [
          name(protocol),
          tls && badge("TLS", "good"),
          websocket && badge("WebSocket"),
        ],
      },
      { title: "User", kind: "minor", cell: ({ user }) => name(user) },
      { title: "From", kind: "minor", cell: ({ peer }) => name(peer) },
      { title: "Since", kind: "minor time", cell: ({ since }) => moment(since) },
      buttonsColumn(({ id, peer, client_id: client }) => [
        client && link("trace", { client }, "Trace", "button"),
        removeButton({
          verb: "Close",
          noun: "connection",
          text: [name(client || peer), " is disconnected, and may connect again."],
          route: ["connections", id],
          done: list.refresh,
        }),
      ]),
    ],
  });
  return [heading("Connections", "The clients that are connected now, oldest first."), list.element];
}
