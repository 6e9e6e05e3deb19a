// A message's body as text, JSON or hex.
import { h } from "../core/dom.js";
import { visible, visibleLines } from "../core/format.js";
import { button } from "./blocks.js";

const BYTES_IN_A_ROW = 16;
const DEEPEST_INDENT = 32;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;

export function bytesOf({ encoding, content }) {
  return encoding === "base64"
    ? Uint8Array.from(atob(content), (character) => character.charCodeAt(0))
    : new TextEncoder().encode(content);
}

/** Its start, on one line. */
export function preview(body) {
  const data = bytesOf(body);
  const text = readableText(data);
  const content = text === null ? hexOf(data.subarray(0, BYTES_IN_A_ROW * 2)) : visible(text.replace(/\s+/g, " "));
  return h("bdi", { class: text ? "preview" : "preview faint" }, content || "(empty)");
}

/** Opens in the form that suits the content. */
export function bodyViewer(body) {
  const data = bytesOf(body);
  const text = new TextDecoder().decode(data);
  const json = isJson(text);
  const forms = {
    Text: () => visibleLines(text),
    JSON: () => (json ? indented(text) : h("span", { class: "faint" }, "What is shown of this body is not JSON.")),
    Hex: () => hexDump(data),
  };
  const pane = h("pre", { tabindex: "0", role: "group", "aria-label": "Body" });
  const buttons = Object.keys(forms).map((label) => button(label, () => choose(label)));

  function choose(label) {
    for (const each of buttons) {
      each.ariaPressed = each.textContent === label;
    }
    pane.className = `body as-${label.toLowerCase()}`;
    pane.replaceChildren(h("code", {}, forms[label]()));
  }

  if (readableText(data) === null) {
    choose("Hex");
  } else {
    choose(json && /^\s*[[{]/.test(text) ? "JSON" : "Text");
  }
  return [h("div", { class: "segments", role: "group", "aria-label": "Show the body as" }, buttons), pane];
}

/** Null for binary data. The last character may have been cut in half. */
function readableText(data) {
  try {
    return data.includes(0) ? null : new TextDecoder("utf-8", { fatal: true }).decode(data, { stream: true });
  } catch {
    return null;
  }
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Works on the tokens, since parsing would round long numbers and drop repeated keys. */
function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return json.match(JSON_TOKEN).map((token, index, tokens) => {
    switch (token) {
      case "{":
      case "[":
        depth++;
        return token + newLine();
      case "}":
      case "]":
        depth--;
        return newLine() + token;
      case ",":
        return token + newLine();
      case ":":
        return ": ";
      default:
        return h("span", { class: kindOfToken(token, tokens[index + 1]) }, visibleLines(token));
    }
  });
}

function kindOfToken(token, following) {
  if (following === ":") {
    return "json-key";
  }
  return token.startsWith('"') ? "json-string" : "json-literal";
}

function hexDump(data) {
  const lines = [];
  for (let offset = 0; offset < data.length; offset += BYTES_IN_A_ROW) {
    const row = data.subarray(offset, offset + BYTES_IN_A_ROW);
    const letters = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
    lines.push(`${offset.toString(16).padStart(6, "0")}  ${hexOf(row).padEnd(BYTES_IN_A_ROW * 3)} ${letters}`);
  }
  return lines.join("\n");
}

function hexOf(data) {
  return Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}
