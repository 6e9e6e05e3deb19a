// Where did my message go? Starts traces, and follows the one that the place names.
import { change } from "../core/api.js";
import { h, update } from "../core/dom.js";
import { clock, count, plural, visible } from "../core/format.js";
import { goTo } from "../core/places.js";
import { badge, button, emptyState, heading, link, name } from "../parts/blocks.js";
import { toastProblem } from "../parts/dialogs.js";
import { ADDRESS, checkbox, field, form, input, select } from "../parts/forms.js";
import { Journeys, MOST_SHOWN } from "../parts/journeys.js";
import { listing, searchBox } from "../parts/listing.js";
import { buttonsColumn, countColumn } from "../parts/table.js";

const DURATIONS = [
  [60, "1 minute"],
  [300, "5 minutes"],
  [900, "15 minutes"],
  [3600, "1 hour"],
];
const EVENTS_IN_A_PAGE = 1000;

/** Enough for all that a trace keeps. */
const MOST_PAGES_AT_ONCE = 10;

export function trace(poller, parameters) {
  return parameters.id ? follow(poller, parameters.id) : choose(poller, parameters);
}

function choose(poller, { address, client }) {
  const fields = h(
    "div",
    { class: "fields" },
    field(
      "Address pattern",
      input("address", { ...ADDRESS, value: address, placeholder: "topic://sensors.>" }),
      "* is one segment, and > is the rest",
    ),
    field("Client id", input("client", { value: client }), "Leave both empty to trace everything"),
    field("For", select("seconds", DURATIONS)),
  );
  const start = async (values) => {
    const { id } = await change("POST", ["traces"], { ...values, seconds: Number(values.seconds) });
    goTo("trace", { id });
  };
  const list = listing(poller, {
    label: "Traces",
    route: ["traces"],
    key: ({ id }) => id,
    empty: ["No traces", "Start one above, then send the message that you are looking for."],
    columns: [
      { title: "Trace", cell: (each) => link("trace", { id: each.id }, subjectOf(each)) },
      { title: "State", cell: stateOf },
      countColumn("Events", "events", "minor"),
      buttonsColumn(({ id }) => discardButton(id, list.refresh)),
    ],
  });
  return [
    heading("Trace", "Where did my message go? See each step, from the sender to every receiver."),
    h("section", { class: "card padded" }, form(fields, h("button", { class: "primary" }, "Start tracing"), start)),
    list.element,
  ];
}

function follow(poller, id) {
  const journeys = new Journeys();
  const filter = { text: "", onlyTroubled: false };
  const subject = h("span", {});
  const tally = h("small", { class: "tally" });
  const notice = h("div", {});
  const hold = checkbox("Hold still", { change: () => refresh() });
  let cursor = null;
  let missed = 0;
  let active = true;

  async function load(get) {
    const described = (await get(["traces"])).items.find((each) => String(each.id) === id);
    update(subject, described && [" / ", subjectOf(described), stateOf(described)]);
    for (let pages = 0; pages < MOST_PAGES_AT_ONCE && !hold.control.checked; pages++) {
      const page = await get(["traces", id], { cursor, limit: EVENTS_IN_A_PAGE });
      for (const event of page.items) {
        journeys.add(event);
      }
      ({ next: cursor, active } = page);
      missed += page.missed;
      if (page.items.length < EVENTS_IN_A_PAGE) {
        break;
      }
    }
    show();
  }

  function show(changes) {
    const matching = journeys.show(Object.assign(filter, changes));
    update(
      tally,
      matching > MOST_SHOWN ? `The newest ${MOST_SHOWN} of ${count(matching)}` : plural(matching, "message"),
      missed > 0 && badge(`${plural(missed, "event")} missed: narrow the trace`, "warning"),
    );
    update(notice, matching === 0 && explainEmptiness(filter, active));
  }

  const refresh = poller.every(1000, load, (problem) => {
    const again = link("trace", {}, "Start another");
    update(notice, emptyState("This trace cannot be read", visible(problem.message), " ", again));
  });
  const toolbar = h(
    "div",
    { class: "toolbar" },
    searchBox("Filter by address, client or step", "", (text) => show({ text })),
    checkbox("Only problems", { change: (event) => show({ onlyTroubled: event.target.checked }) }),
    hold,
    tally,
  );
  return [
    heading(
      `Trace ${visible(id)}`,
      [link("trace", {}, "Traces"), subject],
      discardButton(id, () => goTo("trace")),
    ),
    h("section", { class: "card" }, toolbar, notice, journeys.element),
  ];
}

function explainEmptiness({ text, onlyTroubled }, active) {
  if (text || onlyTroubled) {
    return emptyState("Nothing matches", "Change or clear the filter.");
  }
  return active
    ? emptyState("Listening", "Send a message that the trace covers, and its steps appear here.")
    : emptyState("No message came by", "Check the pattern and the client id, and start another trace.");
}

function subjectOf({ address, client }) {
  return address || client ? [address && name(address), client && [" client ", name(client)]] : "Every message";
}

function stateOf({ active, ends_at: end }) {
  return active ? badge(`until ${clock(end)}`, "good") : badge("ended");
}

function discardButton(id, done) {
  return button("Discard", () => change("DELETE", ["traces", id]).then(done, toastProblem), "danger");
}
