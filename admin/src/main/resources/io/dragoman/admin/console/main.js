// Shows the view that the URL's fragment names, such as #/queue?name=orders.
import { h } from "./core/dom.js";
import { clearOutage } from "./core/outage.js";
import { currentPlace } from "./core/places.js";
import { Poller } from "./core/poller.js";
import { offerThemes } from "./core/theme.js";
import { emptyState, heading, link } from "./parts/blocks.js";
import { cluster } from "./views/cluster.js";
import { connections } from "./views/connections.js";
import { flow } from "./views/flow.js";
import { overview } from "./views/overview.js";
import { plugins } from "./views/plugins.js";
import { queue } from "./views/queue.js";
import { queues } from "./views/queues.js";
import { retained } from "./views/retained.js";
import { send } from "./views/send.js";
import { sessions } from "./views/sessions.js";
import { store } from "./views/store.js";
import { subscriptions } from "./views/subscriptions.js";
import { topic, topics } from "./views/topics.js";
import { trace } from "./views/trace.js";

// A view takes a Poller and the place's parameters, and returns its elements.
const VIEWS = new Map(
  Object.entries({
    overview,
    flow,
    trace,
    queues,
    queue,
    topics,
    topic,
    subscriptions,
    retained,
    send,
    connections,
    sessions,
    store,
    plugins,
    cluster,
  }),
);

const main = document.querySelector("main");
let poller = null;

function unknown() {
  return [heading("No such view"), emptyState("This link leads nowhere", link("overview", {}, "Go to the overview"))];
}

function show() {
  const { view, parameters } = currentPlace();
  poller?.stop();
  clearOutage();
  poller = new Poller();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
  }
  main.replaceChildren(h("div", { class: "view" }, (VIEWS.get(view) ?? unknown)(poller, parameters)));
  document.title = `${main.querySelector("h1").textContent} · Dragoman`;
  for (const entry of document.querySelectorAll("#side nav a")) {
    const current = entry.hash === `#/${view}` || entry.hash === `#/${view}s`;
    entry.ariaCurrent = current ? "page" : null;
    if (current) {
      entry.parentElement.scrollLeft = entry.offsetLeft - entry.offsetWidth;
    }
  }
}

addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
addEventListener("keydown", (event) => {
  const filter = main.querySelector("input[type=search]");
  if (event.key === "/" && filter && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    filter.focus();
  }
});
document.getElementById("skip").addEventListener("click", () => main.focus());
offerThemes(document.getElementById("theme"));
show();
