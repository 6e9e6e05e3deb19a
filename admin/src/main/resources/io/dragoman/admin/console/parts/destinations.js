// What the views of queues and of topics have in common. The kind is "queue" or "topic".
import { change } from "../core/api.js";
import { h } from "../core/dom.js";
import { visible } from "../core/format.js";
import { goTo } from "../core/places.js";
import { button, emptyState, link, name } from "./blocks.js";
import { ask, removeButton, toast } from "./dialogs.js";
import { field, input } from "./forms.js";

export function createButton(kind) {
  const question = () => ({
    title: `New ${kind}`,
    fields: field("Name", input("name", { required: true }), "Segments with dots between them, such as orders.eu"),
    verb: "Create",
    async action(values) {
      await change("PUT", [`${kind}s`, values.name]);
      goTo(kind, values);
    },
  });
  return button(`New ${kind}`, () => ask(question()), "primary");
}

/** Send, trace and delete. */
export function destinationButtons(kind, destination) {
  const address = `${kind}://${destination}`;
  return [
    link("send", { address }, "Send", "button"),
    link("trace", { address }, "Trace", "button"),
    removeButton({
      noun: kind,
      text: [name(address), " and its messages are deleted for good."],
      route: [`${kind}s`, destination],
      done() {
        toast("Deleted ", name(address), ".");
        goTo(`${kind}s`);
      },
    }),
  ];
}

/** Polls one destination. While it cannot be read, the reason stands in for the content. */
export function watchDestination(poller, kind, destination, show, ...content) {
  const present = h("div", { class: "view" }, content);
  const absent = h("div", { class: "card", hidden: true });
  const toggle = (found) => {
    present.hidden = !found;
    absent.hidden = found;
  };
  const load = async (get) => {
    show(await get([`${kind}s`, destination]));
    toggle(true);
  };
  const refresh = poller.every(1000, load, (problem) => {
    if (absent.hidden) {
      const all = link(`${kind}s`, {}, `See all ${kind}s`);
      absent.replaceChildren(emptyState(`This ${kind} cannot be shown`, visible(problem.message), " ", all));
    }
    toggle(false);
  });
  return { elements: [present, absent], refresh };
}
