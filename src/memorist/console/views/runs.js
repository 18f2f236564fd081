// Lists runs: the queue, the failures and what has finished.
/** @import { Group, Run, RunPage } from "../api.js" */
import { addressOf, changedAddress, refresh } from "../app/addresses.js";
import { badge, button, link, name, pageCursor, pager, table, tabs, time } from "../app/controls.js";
import { openDialog } from "../app/forms.js";
import { call, newIdempotencyKey, session } from "../app/server.js";
import { empty, notify, region } from "../app/states.js";
import { element } from "../elements.js";
import { endingOf, inputOf } from "../runs.js";
import { ownerPage } from "./owner.js";

/** @type {Record<Run["status"], [label: string, tone: Parameters<typeof badge>[1], whenEmpty: string]>} */
const STATUSES = {
  running: ["Queued", "accent", "The queue is empty: the workers have caught up."],
  failed: ["Failed", "bad", "No run is waiting to be retried or discarded."],
  in_buffer: ["In a buffer", "warn", "No run is waiting in a buffer."],
  completed: ["Completed", "good", "No run has completed."],
  discarded: ["Discarded", "", "No run has been discarded."],
};

/** @type {import("../app/shell.js").View} */
export function runsView({ user = session.key.user_id, status }, groups) {
  const choices = [["", "All"], ...Object.entries(STATUSES).map(([value, [label]]) => [value, label])];
  const filter = tabs("Status", choices.map(([value, label]) => [changedAddress({ status: value, pages: "" }), label, value === (status ?? "")]), "pills");
  const again = Object.assign(button("Refresh", refresh), { name: "refresh" });
  const content = [element("div", "spread", filter, again), region(() => listed(user, status, groups))];
  if (user) return ownerPage(user, "runs", content);
  const heading = element("div", "heading", element("h1", "", "Runs"), element("p", "muted", "A run takes one input through a pipeline, in the background."));
  return { title: "Runs", section: "runs", content: [heading, ...content] };
}

/**
 * @param {string | undefined} user
 * @param {string | undefined} status
 * @param {Group[]} groups
 */
async function listed(user, status, groups) {
  const body = { user_id: user, all_users: !user, status, limit: 25, cursor: pageCursor() };
  /** @type {RunPage} */
  const { runs, next_cursor } = await call("POST /v1/runs/list", { body });
  if (runs.length === 0) {
    const advice = status ? STATUSES[/** @type {Run["status"]} */ (status)][2] : "A run starts when your application adds input, or appends messages with remember.";
    return [empty("No runs", advice), pager(null)];
  }
  const rows = runs.map((run) => [
    link(addressOf("run", { id: run.run_id }), time(run.created_at)),
    run.user_id ? link(addressOf("memories", { user: run.user_id }), name(run.user_id)) : "No user",
    groupOf(run, groups).name,
    inputOf(run),
    statusBadge(run),
    element("div", "spread", element("span", "", run.error ?? endingOf(run)), runActions(run, groupOf(run, groups))),
  ]);
  return [table(["Started", "User", "Group", "Input", "Status", "Result"], rows), pager(next_cursor)];
}

/** @param {Run} run */
export function statusBadge({ status }) {
  return badge(STATUSES[status][0], STATUSES[status][1]);
}

/**
 * @param {Run} run
 * @param {Group[]} groups
 */
export function groupOf({ group_id }, groups) {
  return groups.filter((group) => group.group_id === group_id)[0];
}

/**
 * The buttons of a failed run, if the key may write wherever its pipeline might.
 * @param {Run} run
 * @param {Group} group
 */
export function runActions({ run_id, status }, group) {
  if (status !== "failed" || !group.topics.every((topic) => session.mayWrite(topic))) return null;
  /** @type {(action: string, outcome: string, idempotencyKey: string) => Promise<void>} */
  const act = async (action, outcome, idempotencyKey) => {
    await call(`POST /v1/runs/${run_id}/${action}`, { idempotencyKey });
    notify(outcome);
    refresh();
  };
  const discard = () =>
    openDialog("Discard this run?", {
      fields: [element("p", "", "Its input will never become memories, and the run cannot be retried afterwards.")],
      verb: "Discard",
      isDestructive: true,
      perform: (idempotencyKey) => act("discard", "The run was discarded.", idempotencyKey),
    });
  const retry = () => act("retry", "The run is queued again.", newIdempotencyKey()).catch(notify);
  return element("div", "actions", button("Retry", retry), button("Discard", discard, "danger"));
}
