// The members, and each partition's leader and replicas, as the node that serves the page sees them.
import { change } from "../core/api.js";
import { h, update } from "../core/dom.js";
import { bytes, count, plural, visible } from "../core/format.js";
import { badge, button, card, emptyState, figures, heading, name } from "../parts/blocks.js";
import { ask, toast, toastProblem } from "../parts/dialogs.js";
import { field, input } from "../parts/forms.js";
import { buttonsColumn, countColumn, table } from "../parts/table.js";

const MEMBERS = ["cluster", "members"];
const ROLE_TONES = { silent: "bad", unknown: "bad", "catching-up": "warning" };

export function cluster(poller) {
  const subtitle = h("span", {});
  const warnings = h("div", { class: "callouts" });
  const now = figures("Within reach", "Partitions led", "Copies under way", "Largest lag");
  const members = table("Members", memberColumns(), (member) => member.name);
  const groups = table("Partitions", groupColumns(), ({ partition }) => partition);
  const add = button("Add a node…", askToAdd);
  const shown = [now.element, card("Members", members.element), card("Partitions", groups.element)];
  const body = h("div", { class: "callouts" });
  add.hidden = true;

  async function load(get) {
    const status = await get(["cluster"]);
    const all = [...status.partitions, { ...status.register, partition: "Register" }];
    if (add.hidden) {
      body.replaceChildren(...shown);
      add.hidden = false;
    }
    update(subtitle, "As the node ", name(status.node), " sees it.");
    update(
      warnings,
      status.warnings.map((text) => h("p", { class: "callout warning" }, visible(text))),
    );
    now.show(
      ...summarize(
        status,
        all.flatMap(({ replicas }) => replicas),
      ),
    );
    members.show(status.members);
    groups.show(all);
  }

  poller.every(1000, load, (problem) => {
    add.hidden = true;
    body.replaceChildren(emptyState("No cluster to show", visible(problem.message)));
  });
  return [heading("Cluster", subtitle, add), warnings, body];
}

function summarize({ members, partitions, replicas: copies }, replicas) {
  const underWay = replicas.filter(({ role }) => role === "catching-up" || role === "planned");
  return [
    [count(members.filter(({ reachable }) => reachable).length), `of ${plural(members.length, "member")}`],
    [
      count(partitions.filter(({ leader }) => leader).length),
      `of ${partitions.length}, with ${plural(copies, "replica")} each`,
    ],
    [count(underWay.length), "to nodes that are to hold them"],
    [count(Math.max(0, ...replicas.map((replica) => replica.lag_entries ?? 0))), "log entries"],
  ];
}

function memberColumns() {
  return [
    { title: "Node", cell: (member) => [name(member.name), h("small", {}, visible(member.address))] },
    { title: "State", cell: standing },
    countColumn("Leads", "leads"),
    countColumn("Holds", "holds", "minor"),
    {
      title: "Sends",
      kind: "number minor",
      counter: "sent_bytes",
      cell: ({ reachable }, perSecond) => (reachable && perSecond !== null ? `${bytes(Math.round(perSecond))}/s` : "–"),
    },
    buttonsColumn(actions),
  ];
}

function standing({ state, reachable, complaint, differs_in: differences }) {
  return [
    badge(state, state === "active" && reachable ? "good" : "plain"),
    !reachable && badge(complaint ? "refused" : "out of reach", "bad"),
    differences.map((settings) => badge(`other ${settings}`, "warning")),
    complaint && h("small", {}, visible(complaint)),
  ];
}

function actions({ name: node, state }) {
  const confirmed = (verb, text, method, route) =>
    button(`${verb}…`, () =>
      ask({ title: `${verb} ${node}?`, text, verb, dangerous: true, action: () => change(method, route) }),
    );
  const resume = () => change("POST", [...MEMBERS, node, "resume"]).catch(toastProblem);
  const moves = "Its clients are turned away, and its replicas move to the other nodes.";
  return [
    state === "active" && confirmed("Drain", `${moves} It stays a member.`, "POST", [...MEMBERS, node, "drain"]),
    state !== "active" && state !== "joining" && button("Resume", resume),
    state !== "leaving" && confirmed("Remove", `${moves} It then ceases to be a member.`, "DELETE", [...MEMBERS, node]),
  ];
}

function groupColumns() {
  return [
    { title: "Partition", cell: ({ partition }) => String(partition) },
    { title: "Leader", cell: ({ leader }) => (leader ? name(leader) : badge("none", "bad")) },
    { title: "Other replicas", cell: ({ replicas }) => replicas.filter(({ role }) => role !== "leader").map(describe) },
    countColumn("Term", "term", "minor"),
  ];
}

function describe({ node, role, lag_entries: lag, transfer_percent: percent }) {
  return h(
    "span",
    { class: "replica" },
    name(node),
    role !== "follower" && badge(role.replace("-", " "), ROLE_TONES[role]),
    percent === null
      ? lag > 0 && badge(`${count(lag)} behind`)
      : [h("meter", { value: percent / 100, "aria-label": `Copied to ${node}` }), `${percent}%`],
  );
}

function askToAdd() {
  ask({
    title: "Add a node",
    text: "Start it before or after, with an empty data folder. It then gets its share of the replicas.",
    fields: [
      field("Name", input("name", { required: true })),
      field("Address", input("address", { required: true }), "The host and port at which the other nodes reach it"),
    ],
    verb: "Add",
    action: async (values) => {
      const { member } = await change("POST", MEMBERS, values);
      toast(name(member), " may now join.");
    },
  });
}
