import { moment } from "../core/format.js";
import { badge, heading, name } from "../parts/blocks.js";
import { removeButton } from "../parts/dialogs.js";
import { listing, nameFilter } from "../parts/listing.js";
import { buttonsColumn, countColumn } from "../parts/table.js";

export function sessions(poller) {
  const list = listing(poller, {
    label: "Sessions",
    route: ["sessions"],
    key: (session) => JSON.stringify([session.namespace, session.user, session.client_id]),
    search: nameFilter("Filter by client id"),
    empty: ["No sessions", "A session appears when a client connects with a client id."],
    columns: [
      {
        title: "Client id",
        cell: ({ client_id: client, connected, durable }) => [
          name(client),
          connected ? badge("connected", "good") : badge("away"),
          durable && badge("durable"),
        ],
      },
      { title: "User", kind: "minor", cell: ({ user }) => name(user) },
      { title: "Namespace", kind: "minor", cell: ({ namespace }) => name(namespace) },
      { title: "Expires", kind: "minor time", cell: (session) => moment(session.expires_at) ?? name(null) },
      countColumn("Subscriptions", "subscriptions", "minor"),
      countColumn("Waiting", "waiting"),
      buttonsColumn(({ namespace, user, client_id: client }) =>
        removeButton({
          noun: "session",
          text: [name(client), " loses its subscriptions, their messages and its connection."],
          route: ["sessions", namespace, client],
          query: { user },
          done: list.refresh,
        }),
      ),
    ],
  });
  return [heading("Sessions", "What the broker keeps for each client id, connected or away."), list.element];
}
