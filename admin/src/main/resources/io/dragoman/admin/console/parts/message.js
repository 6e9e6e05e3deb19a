// One message in full: its body, fields and properties.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { bytes, moment, visible } from "../core/format.js";
import { button, facts } from "./blocks.js";
import { bodyViewer, bytesOf, preview } from "./body.js";
import { openDialog, toast, toastProblem } from "./dialogs.js";

export const PREVIEW_BYTES = 120;
const SHOWN_BYTES = 64 << 10;
const DOWNLOAD_BYTES = 16 << 20;

/** The start of a body, as a button that opens the message. `buttons` is given a function that closes it again. */
export function messageOpener(body, route, buttons = () => []) {
  return button(preview(body), () => open(route, buttons).catch(toastProblem), "opener");
}

async function read(route, mostBytes) {
  const answer = await get(route, { max_body: mostBytes });
  return answer.message ?? answer;
}

async function open(route, buttons) {
  const message = await read(route, SHOWN_BYTES);
  const { body, properties } = message;
  const close = () => dialog.close();
  const dialog = openDialog(
    "Message",
    "drawer",
    button("Close", close, "close"),
    bodyViewer(body),
    body.truncated && h("p", { class: "faint" }, `These are the first ${bytes(SHOWN_BYTES)} of ${bytes(body.size)}.`),
    h(
      "div",
      { class: "actions" },
      button("Download", () => download(route).catch(toastProblem)),
      buttons(close),
    ),
    h("h3", {}, "Fields"),
    facts(fieldsOf(message)),
    properties.length > 0 && [h("h3", {}, "Properties"), facts(properties.map(describeProperty))],
  );
}

function fieldsOf(message) {
  return [
    ["Address", whole(message.address)],
    ["Body", `${message.body.kind}, ${bytes(message.body.size)}`],
    ["Content type", whole(message.content_type)],
    ["Message id", whole(message.message_id)],
    ["Correlation id", whole(message.correlation_id)],
    ["Reply to", whole(message.reply_to)],
    ["Subject", whole(message.subject)],
    ["Group", whole(message.group)],
    ["Priority", message.priority],
    ["Persistent", message.persistent ? "yes" : "no"],
    ["Created", moment(message.created_at)],
    ["Not before", moment(message.not_before)],
    ["Expires", moment(message.expires_at)],
    ["Failed deliveries", message.failures || null],
  ];
}

function describeProperty({ name, value, type }) {
  return [whole(name), [whole(value), " ", h("small", {}, type)]];
}

function whole(text) {
  return text && h("bdi", { class: "name" }, visible(text));
}

async function download(route) {
  const { body } = await read(route, DOWNLOAD_BYTES);
  // Never the message's own content type, which could make it a page of this origin.
  const url = URL.createObjectURL(new Blob([bytesOf(body)], { type: "application/octet-stream" }));
  h("a", { href: url, download: body.truncated ? "message-first-16MB.bin" : "message.bin" }).click();
  URL.revokeObjectURL(url);
  if (body.truncated) {
    toast(`The file has the first ${bytes(DOWNLOAD_BYTES)} of ${bytes(body.size)}.`);
  }
}
