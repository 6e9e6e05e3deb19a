// What appears over a view: questions, and word of what was done.
import { change } from "../core/api.js";
import { h } from "../core/dom.js";
import { visible } from "../core/format.js";
import { badge, button } from "./blocks.js";
import { form } from "./forms.js";

const TOAST_MILLIS = 8000;
let toastTimer;

export function toast(...content) {
  const place = document.getElementById("toast");
  place.togglePopover(false);
  place.showPopover();
  place.replaceChildren(h("p", {}, content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => place.hidePopover(), TOAST_MILLIS);
}

/** For an action that has no form in which to show a refusal. */
export function toastProblem(problem) {
  toast(badge("Failed", "bad"), " ", visible(problem.message));
}

/** The browser keeps the focus inside it, closes it on Escape, and then gives the focus back. */
export function openDialog(title, kind, ...content) {
  const dialog = h("dialog", { class: kind, "aria-label": title }, h("h2", {}, title), content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before acting, and stays open with the reason if the action fails. Cancel comes first, to take the focus. */
export function ask({ title, text, fields, verb, dangerous, action }) {
  const buttons = [
    button("Cancel", () => dialog.close()),
    h("button", { class: dangerous ? "danger solid" : "primary" }, verb),
  ];
  const dialog = openDialog(
    title,
    "question",
    form([text && h("p", {}, text), fields], buttons, async (values) => {
      await action(values);
      dialog.close();
    }),
  );
}

/** A button that sends DELETE to a route, once the user has agreed to what `text` says. */
export function removeButton({ verb = "Delete", noun, text, route, query, done }) {
  const action = async () => {
    const answer = await change("DELETE", route, null, query);
    done(answer);
  };
  return button(verb, () => ask({ title: `${verb} this ${noun}?`, text, verb, dangerous: true, action }), "danger");
}
