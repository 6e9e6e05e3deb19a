// Moving and retrying a queue's messages. The scope is {ids}, {selector}, or {} for all that wait.
import { change } from "../core/api.js";
import { plural, visible } from "../core/format.js";
import { name } from "./blocks.js";
import { ask, toast } from "./dialogs.js";
import { ADDRESS, field, input } from "./forms.js";

export function askToMove(queue, scope, done) {
  ask({
    title: "Move messages",
    text: [describe(scope), " will leave ", name(queue), "."],
    fields: field("To", input("to", { ...ADDRESS, required: true, placeholder: "queue://orders.held" })),
    verb: "Move",
    action: ({ to }) => carryOut(["queues", queue, "move"], { ...scope, to }, "Moved").then(done),
  });
}

export function askToRetry(queue, scope, done) {
  ask({
    title: "Retry dead letters",
    text: [describe(scope), " will go back to where it came from. One that names no source stays."],
    verb: "Retry",
    action: () => carryOut(["queues", queue, "retry"], scope, "Retried").then(done),
  });
}

function describe({ ids, selector }) {
  if (ids) {
    return "This message";
  }
  return selector ? ["Each message that matches ", name(selector)] : "Each waiting message";
}

/** Asks only once, since senders may fill the queue as fast as it is emptied. */
async function carryOut(route, request, verb) {
  const { moved, skipped, reason, done } = await change("POST", route, request);
  toast(
    `${verb} ${plural(moved, "message")}.`,
    skipped > 0 && ` Left ${plural(skipped, "message")} in place: ${visible(reason ?? "refused")}`,
    !done && " Time ran out: do it again for the rest.",
  );
}
