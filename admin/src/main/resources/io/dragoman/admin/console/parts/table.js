// A table whose rows stay where they are while their cells change.
import { h, reconcile, update } from "../core/dom.js";
import { count, rate } from "../core/format.js";
import { Rates } from "../core/rates.js";

/**
 * A column has a `title`, a function `cell` from an item to its content, and CSS classes as its `kind`: "number",
 * "buttons", or "minor" to leave it out on a narrow screen. With a `counter`, the cell is also given that field's rate.
 */
export function table(label, columns, key) {
  const rates = columns.map(() => new Rates());
  const body = h("tbody", {});
  const titles = columns.map(({ title, kind }) => h("th", { scope: "col", class: kind }, h("span", {}, title)));
  const element = h(
    "div",
    { class: "table", tabindex: "0", role: "group", "aria-label": label, hidden: true },
    h("table", {}, h("thead", {}, h("tr", {}, titles)), body),
  );

  function create() {
    return h(
      "tr",
      {},
      columns.map(({ kind }) => h("td", { class: kind })),
    );
  }

  function refresh(row, item) {
    columns.forEach(({ cell }, index) => {
      update(row.children[index], cell(item, rates[index].of(key(item))));
    });
  }

  function show(items) {
    columns.forEach(({ counter }, index) => {
      rates[index].read(performance.now(), counter ? items.map((item) => [key(item), item[counter]]) : []);
    });
    reconcile(body, items, { key, create, refresh });
    element.hidden = items.length === 0;
  }
  return { element, show };
}

export function countColumn(title, field, kind = "") {
  return { title, kind: `number ${kind}`, cell: (item) => faintIfNothing(item[field], count) };
}

export function rateColumn(title, counter, kind = "") {
  return { title, kind: `number ${kind}`, counter, cell: (_item, perSecond) => faintIfNothing(perSecond, rate) };
}

export function buttonsColumn(cell) {
  return { title: "Actions", kind: "buttons", cell };
}

function faintIfNothing(value, format) {
  return value ? format(value) : h("span", { class: "faint" }, format(value));
}
