// Lists and searches the memories of a user, or of the shared topics.
/** @import { Count, Group, Memory, MemoryPage, Topic } from "../api.js" */
/** @import { Params } from "../app/addresses.js" */
import { addressOf } from "../app/addresses.js";
import { badge, button, facts, field, filters, input, link, pageCursor, pager, select, submitButton, time } from "../app/controls.js";
import { call, session } from "../app/server.js";
import { empty, region } from "../app/states.js";
import { clipped, counted, element } from "../elements.js";
import { addMemory, memoryActions } from "./editing.js";
import { ownerPage } from "./owner.js";
import { sourceLink } from "./sources.js";

const PAGE_SIZE = 25;
const PREVIEW_CHARACTERS = 500;
/** @type {Record<string, object>} */
const SHOWN = { pinned: { pinned: true }, archived: { archived: true } };

/** @type {import("../app/shell.js").View} */
export function memoriesView(parameters, groups) {
  const { user, q, tag, show } = parameters;
  /** @param {Group} group */
  const topicsOf = (group) => group.topics.filter((topic) => user || !topic.scoping.user_scoped);
  const offered = groups.filter((group) => topicsOf(group).length > 0);
  const group = offered.find(({ name }) => name === (parameters.group ?? "default")) ?? offered[0];
  if (!group) {
    const advice = ["A topic that is not scoped by user holds what everyone shares. ", link(addressOf("groups"), "See the groups"), "."];
    return ownerPage(user, "memories", [empty("No group has a shared topic", ...advice)]);
  }
  const topics = topicsOf(group);
  // A user's view starts with their own topics, and offers the shared ones.
  const own = topics.filter((topic) => topic.scoping.user_scoped);
  const named = topics.find((topic) => topic.topic_name === parameters.topic);
  const chosen = named ? [named] : own.length > 0 ? own : topics;
  const writable = [...new Set([...chosen, ...topics])].filter((topic) => session.mayWrite(topic));
  const form = filters(
    field("Search", input("q", q, { type: "search", placeholder: "By meaning or by keyword" }), "", "grow"),
    offered.length > 1 && field("Group", select("group", group.name, offered.map(({ name }) => [name, name]))),
    topics.length > 1 && field("Topic", select("topic", named?.topic_name, [["", own.length > 0 ? "All of this user's" : "All"], ...topics.map(topicOption)])),
    field("Show", select("show", show, [["", "Current"], ["pinned", "Pinned"], ["archived", "Archived"]])),
    field("Tag", input("tag", tag, { size: 8 })),
    submitButton("Search", ""),
    writable.length > 0 && button("Add a memory", () => addMemory(user, group, writable), "primary"),
  );
  return ownerPage(user, "memories", [form, region(() => listed(parameters, group, chosen, offered))]);
}

/**
 * @param {Topic} topic
 * @returns {[string, string]}
 */
function topicOption({ topic_name, scoping }) {
  return [topic_name, scoping.user_scoped ? topic_name : `${topic_name} (shared)`];
}

/**
 * @param {Params} parameters
 * @param {Group} group
 * @param {Topic[]} topics
 * @param {Group[]} offered
 */
async function listed({ user, q, tag, show }, group, topics, offered) {
  const where = { ...SHOWN[show ?? ""], ...(tag && { tags: [tag] }) };
  const scope = { user_id: user, group: group.name, topics: topics.map((topic) => topic.topic_name), where };
  /** @type {[MemoryPage, Count]} */
  const [{ memories, next_cursor }, { count }] = await Promise.all([
    q
      ? call("POST /v1/memories/search", { body: { ...scope, query: q, retrieval_config: { retrieval_type: "hybrid", limit: PAGE_SIZE } } })
      : call("POST /v1/memories/list", { body: { ...scope, limit: PAGE_SIZE, cursor: pageCursor() } }),
    call("POST /v1/memories/count", { body: scope }),
  ]);
  if (memories.length === 0) {
    if (q || tag || show) return empty("No memory matches", link(addressOf("memories", { user, group: group.name }), "Clear the search and the filters"), ".");
    const elsewhere = offered.length > 1 && " Another group may have some: choose it above.";
    return [empty("No memories here", "Memories appear when your application saves a conversation with remember, or adds one.", elsewhere), pager(null)];
  }
  const total = counted(count, "memory", "memories");
  return [
    element("p", "muted", q ? `The closest ${memories.length} of ${total}, best match first.` : `${total}, the last stored first.`),
    element("ul", "cards", memories.map((memory) => card(memory, user, group))),
    pager(next_cursor ?? null),
  ];
}

/**
 * @param {Memory} memory
 * @param {string | undefined} user
 * @param {Group} group
 */
function card(memory, user, group) {
  const history = link(addressOf("memory", { user, group: group.name, id: memory.id }), memory.version > 1 ? `Version ${memory.version}` : "Details");
  const [source] = memory.sources;
  const about = facts(time(memory.event_time ?? memory.valid_from, false), group.topics.length > 1 && memory.topic, history, source && sourceLink(source, user));
  const body = element("div", "memory-body", clipped(memory.content, "text", PREVIEW_CHARACTERS), labelsOf(memory), about);
  return element("li", `card memory ${memory.pinned ? "is-pinned" : ""}`, body, memoryActions(memory, user, group));
}

/** @param {Memory} memory */
export function labelsOf(memory) {
  const labels = [
    memory.pinned && badge("Pinned", "warn"),
    memory.archived && badge("Archived"),
    memory.key && badge(`key: ${memory.key}`),
    ...Object.entries(memory.properties ?? {}).map(([property, value]) => badge(`${property}: ${value}`)),
    ...memory.tags.map((tag) => badge(`#${tag}`, "accent")),
  ].filter(Boolean);
  return labels.length > 0 && element("div", "badges", labels);
}
