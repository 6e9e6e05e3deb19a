// A form that sends one message.
import { change, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { addressLink, button, heading } from "../parts/blocks.js";
import { toast } from "../parts/dialogs.js";
import { ADDRESS, checkbox, field, form, input, select } from "../parts/forms.js";

const ENCODINGS = [
  ["text", "Text"],
  ["base64", "Bytes, in Base64"],
];
const TYPES = [
  ["text", "Text"],
  ["number", "Number"],
  ["boolean", "True or false"],
];

export function send(_poller, { address }) {
  const properties = h("div", { class: "properties" });
  const add = button("Add a property", () => {
    properties.append(propertyRow(() => add.focus()));
    properties.lastChild.firstChild.focus();
  });
  const content = [
    field(
      "Address",
      input("address", { ...ADDRESS, required: true, value: address, placeholder: "queue://orders" }),
      "MQTT's sensors/7/temp is topic://sensors.7.temp",
    ),
    field("Body", h("textarea", { name: "body", rows: 8, spellcheck: "false" })),
    h(
      "div",
      { class: "fields" },
      field("Encoding", select("encoding", ENCODINGS)),
      field("Content type", input("content_type", { placeholder: "application/json" })),
    ),
    h(
      "div",
      { class: "actions" },
      checkbox("Persistent", { name: "persistent", checked: true }),
      checkbox("Retain as the topic's value", { name: "retain" }),
    ),
    h("fieldset", {}, h("legend", {}, "Properties"), properties, add),
    h("details", {}, h("summary", {}, "Priority, expiry, ids and group"), rareFields()),
  ];

  async function submit(values) {
    const { sent } = await change("POST", ["messages"], {
      ...values,
      persistent: "persistent" in values,
      retain: "retain" in values,
      priority: values.priority && Number(values.priority),
      ttl_ms: values.ttl_ms && Number(values.ttl_ms),
      properties: Object.fromEntries([...properties.children].map(readProperty)),
    });
    toast("Sent to ", addressLink(sent), ".");
  }

  return [
    heading("Send a message", "It is routed, stored and delivered like one from any client."),
    h("section", { class: "card padded narrow" }, form(content, h("button", { class: "primary" }, "Send"), submit)),
  ];
}

function rareFields() {
  return h(
    "div",
    { class: "fields" },
    field("Priority", input("priority", { type: "number", min: 0, max: 9, placeholder: "4" })),
    field("Expires after, in ms", input("ttl_ms", { type: "number", min: 1 })),
    field("Message id", input("message_id")),
    field("Correlation id", input("correlation_id")),
    field("Reply to", input("reply_to", ADDRESS)),
    field("Group", input("group")),
  );
}

function propertyRow(onRemoved) {
  const type = select(null, TYPES);
  type.ariaLabel = "Property type";
  const row = h(
    "div",
    {},
    input(null, { "aria-label": "Property name", placeholder: "Name", required: true }),
    type,
    input(null, { "aria-label": "Property value", placeholder: "Value" }),
    button("Remove", () => {
      row.remove();
      onRemoved();
    }),
  );
  return row;
}

function readProperty(row) {
  const [name, type, text] = [...row.children].map((control) => control.value);
  if (type === "text") {
    return [name, text];
  }
  if (type === "boolean" && ["true", "false"].includes(text)) {
    return [name, text === "true"];
  }
  // JavaScript would round a larger number in silence.
  if (type === "number" && text.trim() !== "" && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER) {
    return [name, Number(text)];
  }
  throw new Problem(
    400,
    `The property ${name} must be ${type === "number" ? "a number below 2^53" : "true or false"}.`,
  );
}
