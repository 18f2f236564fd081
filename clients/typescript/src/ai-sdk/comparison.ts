/**
 * Works out what the log lacks of a prompt, and whether it must be rewound first.
 * The SDK calls the model anew for each step, retry and resumed turn, perhaps in another process, so only the log knows.
 */
import type { Message } from "../generated/schemas.js";
import { type Entry, recognise } from "./history.js";
import { type Part, partsOf, type PromptMessage, textOf } from "./messages.js";
import { callIdsOf, missingResults } from "./tool-calls.js";

export const ADAPTER = "ai-sdk";

export interface Comparison {
  /** The sequence number at which the log should end, or null to remove nothing. */
  rewindAfter: number | null;
  /** The user's messages and the tools' results. They are saved even if the model fails. */
  inputs: PromptMessage[];
  /** What follows them, such as a prefill. It would count as an answer, so it is saved only with one. */
  steps: PromptMessage[];
}

/** Compares a history, in its storable form, with the log or its end. `askedAt` is when the turn began. */
export function compare(log: Message[], history: PromptMessage[], askedAt: Date): Comparison {
  const end = history.findLastIndex(({ role }) => role === "user") + 1;
  const [asked, steps] = [history.slice(0, end), history.slice(end)];
  const resumed = lastLoggedStep(log, steps, asked.at(-1));
  if (resumed >= 0) {
    const next = steps.findIndex(({ role }, at) => at > resumed && role === "assistant");
    const results = steps.slice(resumed + 1, next < 0 ? undefined : next);
    return { rewindAfter: null, inputs: missingResults(log, results), steps: next < 0 ? [] : steps.slice(next) };
  }
  // An application may drop tool calls, so text is compared first. An answer that is only a tool call can be
  // regenerated, but another question in its place is no sure sign: that turn may have failed, and been dropped.
  const byText = recogniseBy(contentOf, log, asked, askedAt);
  const byCalls = recogniseBy((message) => contentOf(message) + callIdsOf(message).join(""), log, asked, askedAt);
  const isRegenerated = byText.rewindAfter === null && byCalls.rewindAfter !== null && byCalls.questions.length === 0;
  const { rewindAfter, questions } = isRegenerated ? byCalls : byText;
  const kept = log.filter(({ sequence }) => sequence <= (rewindAfter ?? Infinity));
  return { rewindAfter, inputs: [...missingResults(kept, sinceLastAnswer(asked)), ...questions], steps };
}

/** Guesses what is new in a history, for when the log cannot be read. */
export function withoutLog(history: PromptMessage[]): Comparison {
  const end = history.findLastIndex(({ role }) => role !== "assistant") + 1;
  return { rewindAfter: null, inputs: sinceLastAnswer(history.slice(0, end)), steps: history.slice(end) };
}

/** Tells whether a history's last answer differs from the log's, so that it may branch off anywhere in the log. */
export function mayBranch(log: Message[], history: PromptMessage[]): boolean {
  const [logged, sent] = [log, history].map((side) => side.findLast(({ role }) => role === "assistant"));
  return Boolean(logged && sent) && !isSameStep(sent as PromptMessage, logged as PromptMessage);
}

function recogniseBy(
  toText: (message: PromptMessage) => string,
  log: Message[],
  asked: PromptMessage[],
  askedAt: Date,
) {
  const sent = asked.map((message): Entry => ({ role: message.role, text: toText(message), id: message.id }));
  const logged = log.map((message) => {
    const { role, id, sequence, metadata, createdAt } = message;
    // A comparison that was delayed must not take a later turn for an abandoned one.
    const isLater = role === "user" && new Date(createdAt) > askedAt;
    return { role, id, sequence, text: toText(message), isForeign: isLater || metadata?.adapter !== ADAPTER };
  });
  const { rewindAfter, unsaved } = recognise(logged, sent);
  const isUnsaved = new Set(unsaved);
  return { rewindAfter, questions: asked.filter((_, at) => isUnsaved.has(sent[at] as Entry)) };
}

/** Returns the place among a turn's steps of the one at which the log's copy of that turn stops, or -1. */
function lastLoggedStep(log: Message[], steps: PromptMessage[], question: PromptMessage | undefined): number {
  const spoken = log.filter(({ role }) => role !== "tool");
  const loggedQuestion = spoken.findLast(({ role }) => role === "user");
  const isLatestTurn = !question || (loggedQuestion && contentOf(loggedQuestion) === contentOf(question));
  for (const [at, message] of [...spoken.entries()].reverse()) {
    const endsTurn = message.role === "assistant" && spoken[at + 1]?.role !== "assistant";
    // The ids of tool calls tell their turn. Text alone may be the same in any turn.
    if (!endsTurn || !(callIdsOf(message).length > 0 || (isLatestTurn && at === spoken.length - 1))) continue;
    const place = steps.findLastIndex((step) => step.role === "assistant" && isSameStep(step, message));
    if (place >= 0) return place;
  }
  return -1;
}

function isSameStep(sent: PromptMessage, logged: PromptMessage): boolean {
  const [sentKey, loggedKey] = [sent, logged].map((message) => callIdsOf(message).join() || contentOf(message));
  return sentKey === loggedKey;
}

function sinceLastAnswer(history: PromptMessage[]): PromptMessage[] {
  return history.slice(history.findLastIndex(({ role }) => role === "assistant") + 1);
}

/** Returns a message's text, and for a user's also its files, since a question may be nothing but a picture. */
function contentOf(message: PromptMessage): string {
  const files = message.role === "user" ? partsOf(message).filter(({ type }) => type === "file") : [];
  return [textOf(message), ...files.map(dataOf)].join("").trim();
}

/** Version 7 wraps a file's data in an object, and version 6 does not. */
function dataOf({ data }: Part): string {
  const wrapped = data as { data?: unknown; url?: unknown } | undefined;
  return JSON.stringify(wrapped?.data ?? wrapped?.url ?? data) ?? "";
}
