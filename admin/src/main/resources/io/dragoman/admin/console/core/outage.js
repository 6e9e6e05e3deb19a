// The banner that says why nothing on the page is fresh.
import { h, update } from "./dom.js";
import { visible } from "./format.js";

const banner = document.getElementById("outage");

export function isOutage(problem) {
  return [0, 401, 403, 502, 504].includes(problem.status);
}

export function showOutage(problem) {
  announce(...explain(problem));
}

export function showSilence() {
  announce(
    "Waiting for the broker",
    `${location.host} has not answered yet, so what you see is old. If the browser asks you to log in, do that first.`,
  );
}

export function clearOutage() {
  banner.replaceChildren();
}

function announce(title, ...advice) {
  update(banner, h("strong", {}, title), h("span", {}, advice));
}

function explain(problem) {
  const logIn = h("button", { type: "button", click: () => location.reload() }, "Log in");
  switch (problem.status) {
    case 0:
      return [
        "The broker cannot be reached",
        `${problem.message} Check that it is running. The console keeps trying; until then, what you see is old.`,
      ];
    case 401:
      return ["You need to log in", "Use the name and password of a user who may administer the broker. ", logIn];
    case 403:
      return ["The broker refuses this", visible(problem.message)];
    default:
      return ["The broker cannot answer", `${visible(problem.message)} The console keeps trying.`];
  }
}
