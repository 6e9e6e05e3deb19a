// Makes and refreshes elements. A string only ever becomes a text node or an attribute's value, and the page's
// Content-Security-Policy makes the browser refuse innerHTML and its like.

const FOCUSABLE = "a, button, input, select, summary";
const keys = new WeakMap();

/** Makes an element. A function among the attributes listens to the event of that name. */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  for (const child of children.flat(Infinity).filter(isPresent)) {
    element.append(child);
  }
  return element;
}

/** Gives an element new children, unless they look the same or the user has selected its text. The focus stays. */
export function update(element, ...children) {
  const fresh = [...h("div", {}, children).childNodes];
  const old = element.childNodes;
  const same = fresh.length === old.length && fresh.every((node, index) => node.isEqualNode(old[index]));
  if (same || holdsSelection(element)) {
    return;
  }
  const focused = [...element.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  element.replaceChildren(...fresh);
  element.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

/** Keeps one child for each item, in order. A child whose key is still there is refreshed where it stands. */
export function reconcile(parent, items, { key, create, refresh }) {
  const wanted = new Map(items.map((item) => [key(item), item]));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (wanted.has(keys.get(child))) {
      kept.set(keys.get(child), child);
    } else {
      remove(child);
    }
  }
  let position = parent.firstElementChild;
  for (const [itemKey, item] of wanted) {
    const child = kept.get(itemKey) ?? create(item);
    keys.set(child, itemKey);
    refresh(child, item);
    if (child === position) {
      position = position.nextElementSibling;
    } else {
      parent.insertBefore(child, position);
    }
  }
}

export function holdsSelection(element) {
  const selection = getSelection();
  return !selection.isCollapsed && element.hasChildNodes() && selection.getRangeAt(0).intersectsNode(element);
}

/** The keyboard would otherwise start again from the top of the page. */
function remove(child) {
  if (child.contains(document.activeElement)) {
    child.closest("[tabindex]")?.focus({ preventScroll: true });
  }
  child.remove();
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
