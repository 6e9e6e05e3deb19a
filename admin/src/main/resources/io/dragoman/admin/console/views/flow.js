// How messages travel from protocol to protocol, as a picture and as a table.
import { h, update } from "../core/dom.js";
import { rate } from "../core/format.js";
import { Rates } from "../core/rates.js";
import { card, emptyState, heading, link, name } from "../parts/blocks.js";
import { flowPicture, keyOf } from "../parts/flow-picture.js";
import { countColumn, table } from "../parts/table.js";

export function flow(poller) {
  const rates = new Rates();
  const picture = h("div", { class: "flow", tabindex: "0", role: "group", "aria-label": "Picture of the flow" });
  const notice = h("div", {});
  let labels = new Map();
  let draw = null;
  const arrows = table(
    "Arrows",
    [
      { title: "From", cell: ({ from }) => name(labels.get(from)) },
      { title: "To", cell: ({ to }) => name(labels.get(to)) },
      { title: "Rate/s", kind: "number", cell: (edge) => rate(rates.of(keyOf(edge))) },
      countColumn("In all", "messages", "minor"),
    ],
    keyOf,
  );
  const inWords = card("Every arrow", arrows.element);

  poller.every(1000, async (get) => {
    const graph = await get(["flow"]);
    draw ??= await flowPicture(picture);
    rates.read(
      graph.time,
      graph.edges.map((edge) => [keyOf(edge), edge.messages]),
    );
    labels = new Map(graph.nodes.map(({ id, label }) => [id, label]));
    picture.hidden = graph.nodes.length === 0;
    inWords.hidden = graph.edges.length === 0;
    update(
      notice,
      picture.hidden &&
        emptyState("Nothing has flowed yet", "Connect a client, or ", link("send", {}, "send a message"), "."),
    );
    draw(graph, rates);
    arrows.show(graph.edges);
  });

  return [
    heading("Flow", "Messages a second, from the protocols that send to those that receive."),
    h("section", { class: "card" }, picture, notice),
    inWords,
  ];
}
