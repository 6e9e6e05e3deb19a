// Forms, and how they show what the broker refused.
import { h, update } from "../core/dom.js";
import { visible } from "../core/format.js";

let lastId = 0;

export const ADDRESS = {
  pattern: "(queue|topic)://.+",
  title: "Start with queue:// or topic://",
};

export function input(name, attributes = {}) {
  return h("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

/** The options are pairs of value and label. */
export function select(name, options) {
  return h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value }, label)),
  );
}

export function field(label, control, hint) {
  control.id = `field-${++lastId}`;
  const note = hint && h("small", { id: `${control.id}-hint` }, hint);
  if (note) {
    control.setAttribute("aria-describedby", note.id);
  }
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, note);
}

export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/**
 * Gives `submit` the values that are filled in, by their controls' names, one submission at a time. If that fails, the
 * form says why and marks the control that the broker named.
 */
export function form(content, buttons, submit) {
  const refusal = h("p", { class: "refusal", role: "alert" });
  const element = h("form", { submit: onSubmit }, content, refusal, h("div", { class: "actions" }, buttons));

  async function onSubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) {
      return;
    }
    element.ariaBusy = "true";
    refusal.replaceChildren();
    element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    try {
      await submit(Object.fromEntries([...new FormData(element)].filter(([, value]) => value !== "")));
    } catch (problem) {
      update(refusal, visible(problem.message));
      blame([...element.elements].find((control) => control.name === problem.field));
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

function blame(control) {
  if (control) {
    control.closest("details")?.setAttribute("open", "");
    control.ariaInvalid = "true";
    control.focus();
  }
}
