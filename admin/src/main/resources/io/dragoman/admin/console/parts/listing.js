// One page of a list that the broker pages and filters, kept fresh.
import { h, update } from "../core/dom.js";
import { visible } from "../core/format.js";
import { currentPlace, remember } from "../core/places.js";
import { button, emptyState } from "./blocks.js";
import { checkbox, input } from "./forms.js";
import { table } from "./table.js";

const PAGE_SIZE = 50;
const PAUSE_MILLIS = 2000;
const TYPING_MILLIS = 250;

/** The broker searches only so far for each request. After this many, the user decides whether to go on. */
const MOST_REQUESTS_FOR_A_PAGE = 20;

/**
 * `search` and `toggle` each describe an optional control, by its `parameter` and `label`. A list without a search is
 * short, and comes whole. `empty` is the title and advice for a list with nothing in it.
 */
export function listing(poller, { label, route, query, columns, key, empty, search, toggle, tools }) {
  const { parameters } = currentPlace();
  const filters = Object.fromEntries(
    [search, toggle].filter(Boolean).map(({ parameter }) => [parameter, parameters[parameter]]),
  );
  let cursors = [null];
  let nextCursor = null;

  const rows = table(label, columns, key);
  const notice = h("div", {}, h("p", { class: "empty" }, "Loading…"));
  const pageNumber = h("span", { "aria-live": "polite" });
  const previous = button("Previous", () => cursors.length > 1 && turnTo(cursors.slice(0, -1)));
  const next = button("Next", () => nextCursor && turnTo([...cursors, nextCursor]));
  const pager = h("footer", { class: "pager", hidden: true }, pageNumber, previous, next);
  const refresh = poller.every(PAUSE_MILLIS, load, (problem) => {
    show([], null, emptyState("This cannot be listed", visible(problem.message)));
  });

  async function load(get) {
    const items = [];
    let cursor = cursors.at(-1);
    let requests = 0;
    do {
      const page = await get(route, { ...query, ...filters, cursor, limit: search && PAGE_SIZE - items.length });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && items.length < PAGE_SIZE && ++requests < MOST_REQUESTS_FOR_A_PAGE);
    show(items, cursor, items.length === 0 && explainEmptiness(cursor));
  }

  function show(items, cursor, message) {
    nextCursor = cursor;
    rows.show(items);
    update(notice, message);
    update(pageNumber, `Page ${cursors.length}`);
    // Not `disabled`, which would drop the focus on reaching either end.
    previous.ariaDisabled = cursors.length === 1;
    next.ariaDisabled = !cursor;
    pager.hidden = cursors.length === 1 && !cursor;
  }

  function explainEmptiness(cursor) {
    if (cursor) {
      return emptyState("No match so far", "Choose Next to search further.");
    }
    if (cursors.length > 1) {
      return emptyState("Nothing more", "Choose Previous to go back.");
    }
    const filtered = Object.values(filters).some(Boolean);
    return filtered ? emptyState("Nothing matches", "Change or clear the filter.") : emptyState(...empty);
  }

  function turnTo(trail) {
    cursors = trail;
    nextCursor = null;
    refresh();
  }

  function filterBy(parameter, value) {
    if (!poller.signal.aborted) {
      filters[parameter] = value;
      remember(filters);
      turnTo([null]);
    }
  }

  const controls = [
    search && searchBox(search.label, filters[search.parameter], (text) => filterBy(search.parameter, text)),
    toggle &&
      checkbox(toggle.label, {
        checked: Boolean(filters[toggle.parameter]),
        change: (event) => filterBy(toggle.parameter, event.target.checked),
      }),
    tools && h("div", { class: "actions" }, tools),
  ];
  const toolbar = controls.some(Boolean) && h("div", { class: "toolbar" }, controls);
  return { element: h("section", { class: "card" }, toolbar, rows.element, notice, pager), refresh, filters };
}

export function nameFilter(label = "Filter by name") {
  return { parameter: "filter", label };
}

export function searchBox(label, value, onChange) {
  let timer;
  const onInput = (event) => {
    clearTimeout(timer);
    timer = setTimeout(onChange, TYPING_MILLIS, event.target.value);
  };
  return input(null, { type: "search", "aria-label": label, placeholder: label, value, input: onInput });
}
