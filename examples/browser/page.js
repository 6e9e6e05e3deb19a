// Publishes and subscribes with Paho's MQTT client over WebSocket. Add ?port=N to the page's address for another port.
"use strict";

const SHOWN_MESSAGES = 100;
const RETRY_MILLIS = 2000;

const port = Number(new URLSearchParams(location.search).get("port") ?? 1883);
const broker = `ws://127.0.0.1:${port}/`;
const form = document.getElementById("publish");
const received = document.getElementById("received");

function report(text, canPublish = false) {
  document.getElementById("status").textContent = text;
  form.elements.send.disabled = !canPublish;
}

// Paho's payloadString throws on bytes that are not UTF-8, which any other client may publish.
function show(message) {
  const item = document.createElement("li");
  item.textContent = `${message.destinationName} ${new TextDecoder().decode(message.payloadBytes)}`;
  received.prepend(item);
  received.children[SHOWN_MESSAGES]?.remove();
}

function connect(client) {
  client.connect({
    mqttVersion: 4,
    // A clean session has no subscription, so each connection makes it anew.
    onSuccess: () => client.subscribe("sensors/#", {
      qos: 1,
      onSuccess: () => report(`Connected to ${broker}`, true),
      onFailure: () => report("The broker refused the subscription."),
    }),
    onFailure: () => retry(client, `Cannot connect to ${broker}. Is the broker running, and does it allow ${origin}?`),
  });
}

function retry(client, cause) {
  report(`${cause} Trying again.`);
  setTimeout(() => connect(client), RETRY_MILLIS);
}

function start() {
  const client = new Paho.Client(broker, `page-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`);
  client.onMessageArrived = show;
  client.onConnectionLost = () => retry(client, "The connection was lost.");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    client.send(form.elements.topic.value, form.elements.text.value, 1);
  });
  report(`Connecting to ${broker}`);
  connect(client);
}

if (window.Paho) {
  start();
} else {
  report("Paho is missing. Run: npm install --prefix examples/browser");
}
