// The small pieces that views are made of.
import { h, update } from "../core/dom.js";
import { clip, visible } from "../core/format.js";
import { placeOf } from "../core/places.js";

const LONGEST_NAME = 200;

export function heading(title, subtitle, ...actions) {
  return h(
    "header",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), h("p", {}, subtitle)),
    h("div", { class: "actions" }, actions),
  );
}

export function card(title, ...content) {
  return h("section", { class: "card" }, h("h2", {}, title), content);
}

export function emptyState(title, ...advice) {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));
}

/** The tone is good, warning, bad or plain. */
export function badge(text, tone = "plain") {
  return h("span", { class: `badge ${tone}` }, text);
}

export function button(label, click, kind) {
  return h("button", { type: "button", class: kind, click }, label);
}

export function link(view, parameters, label, kind) {
  return h("a", { href: placeOf(view, parameters), class: kind }, label);
}

/** Text that a client chose, such as a queue's name or a client id. */
export function name(text) {
  return text ? h("bdi", { class: "name" }, visible(clip(text, LONGEST_NAME))) : h("span", { class: "faint" }, "–");
}

/** Leads to the queue or topic, if the text is the address of one. */
export function addressLink(address) {
  const [, kind, destination] = /^(queue|topic):\/\/(.+)$/s.exec(address) ?? [];
  return kind ? link(kind, { name: destination }, name(address)) : name(address);
}

/** A row of large figures. `show` takes a value and a note for each label. */
export function figures(...labels) {
  const cells = labels.map((label) => ({ label, value: h("dd", {}, "–"), note: h("dd", { class: "note" }) }));
  return {
    element: h(
      "dl",
      { class: "figures" },
      cells.map(({ label, value, note }) => h("div", {}, h("dt", {}, label), value, note)),
    ),
    show(...readings) {
      readings.forEach(([value, note], index) => {
        update(cells[index].value, value);
        update(cells[index].note, note);
      });
    },
  };
}

/** Pairs of label and value. Those without a value are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined);
  return h(
    "dl",
    { class: "facts" },
    given.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]),
  );
}
