// A trace's events, gathered into one journey for each message, newest first.
import { h, holdsSelection, reconcile, update } from "../core/dom.js";
import { clip, clock, count, visible } from "../core/format.js";
import { badge, name } from "./blocks.js";

export const MOST_SHOWN = 100;
const MOST_KEPT = 5000;
const MOST_STEPS = 40;
const LONGEST_DETAIL = 500;

const TONES = {
  settled: "good",
  "lost-fields": "warning",
  duplicate: "warning",
  unmatched: "warning",
  expired: "bad",
  discarded: "bad",
  "dead-lettered": "bad",
  refused: "bad",
};
const WORDS = { "lost-fields": "lost fields", unmatched: "matched by nobody" };

export class Journeys {
  element = h("ol", { class: "journeys" });
  #byMessage = new Map();

  add(event) {
    if (!this.#byMessage.has(event.message)) {
      this.#byMessage.set(event.message, { first: event, steps: [], omitted: 0, troubled: false });
    }
    const journey = this.#byMessage.get(event.message);
    const trouble = event.step in TONES && TONES[event.step] !== "good";
    // However wide the fan-out, the first thing that went wrong is kept.
    if (journey.steps.length < MOST_STEPS || (trouble && !journey.troubled)) {
      journey.steps.push(event);
    } else {
      journey.omitted++;
    }
    journey.troubled ||= trouble;
    if (this.#byMessage.size > MOST_KEPT) {
      this.#byMessage.delete(this.#byMessage.keys().next().value);
    }
  }

  /** Returns how many match. The list holds still while the user has text selected in it. */
  show({ text, onlyTroubled }) {
    const wanted = text.toLowerCase();
    const matching = [...this.#byMessage.values()].filter(
      ({ steps, troubled }) => (troubled || !onlyTroubled) && steps.some((step) => mentions(step, wanted)),
    );
    if (!holdsSelection(this.element)) {
      const newest = matching.slice(-MOST_SHOWN).reverse();
      reconcile(this.element, newest, { key: ({ first }) => first.message, create, refresh });
    }
    return matching.length;
  }
}

function mentions({ step, address, client, protocol, detail }, wanted) {
  return [wordFor(step), address, client, protocol, detail].some((text) => text?.toLowerCase().includes(wanted));
}

function wordFor(step) {
  return WORDS[step] ?? step;
}

function create({ first }) {
  const title = h("header", {}, name(first.address), h("small", {}, `${clock(first.time)} · no. ${first.message}`));
  return h("li", {}, title, h("ol", {}), h("small", {}));
}

function refresh({ children: [, list, rest] }, { first, steps, omitted }) {
  list.append(...steps.slice(list.children.length).map((step) => describe(step, first)));
  update(rest, omitted > 0 && `and ${count(omitted)} more`);
}

function describe({ step, time, address, client, protocol, detail }, first) {
  return h(
    "li",
    {},
    h("small", {}, `+${count(time - first.time)} ms`),
    h("span", {}, badge(wordFor(step), TONES[step])),
    h(
      "span",
      { class: "particulars" },
      address !== first.address && name(address),
      client && name(client),
      protocol && h("small", {}, visible(protocol)),
      detail && h("bdi", {}, visible(clip(detail, LONGEST_DETAIL))),
    ),
  );
}
