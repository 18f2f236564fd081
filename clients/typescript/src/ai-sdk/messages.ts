/** Converts between what a language model is sent and returns, what the log stores, and the SDK's history. */
import { toBase64 } from "../wire.js";
import { unanswered } from "./history.js";

export interface Part {
  type: string;
  [field: string]: unknown;
}

export interface PromptMessage {
  role: string;
  content?: string | Record<string, unknown>[] | null;
  providerOptions?: unknown;
  id?: string;
  createdAt?: Date | string;
  metadata?: Record<string, unknown> | null;
}

const MOST_TEXT_BYTES = 255 * 1024;
const MOST_MESSAGE_BYTES = 3 * 1024 * 1024;
// PostgreSQL cannot store NUL, and nothing can store half a surrogate pair.
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

// The SDK refuses a history in which an assistant's message has a part of any other type.
const ANSWER_PARTS = /^(text|reasoning|file|reasoning-file|custom|tool-call|tool-result|tool-approval-request)$/;

export function partsOf({ content }: PromptMessage): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : ((content ?? []) as Part[]);
}

export function textOf(message: PromptMessage): string {
  return partsOf(message)
    .flatMap(({ type, text }) => (type === "text" ? [text] : []))
    .join("\n");
}

/** Returns the `providerOptions.memorist` of a call, a message or a part. */
export function memoristOptionsOf(owner: object): Record<string, unknown> {
  return (owner as { providerOptions?: { memorist?: Record<string, unknown> } }).providerOptions?.memorist ?? {};
}

/** Returns the text of the user's latest messages, as a query that the server takes. */
export function questionIn(history: PromptMessage[]): string {
  const questions = unanswered(history.slice(0, history.findLastIndex(({ role }) => role === "user") + 1));
  return cut(questions.map(textOf).join("\n"), MOST_TEXT_BYTES).replace(UNSTORABLE, "\ufffd").trim();
}

/** Puts recalled text in front of a message's words. It joins their part, so that plain text is still sent as such. */
export function withNotes(message: PromptMessage, notes: string): PromptMessage {
  return { ...message, content: joined([{ type: "text", text: `${notes}\n\n` }], partsOf(message)) };
}

/** Makes one message of an answer and the start that the application wrote for it. */
export function withPrefill(answer: PromptMessage, prefill: PromptMessage): PromptMessage {
  return { ...answer, content: joined(partsOf(prefill), partsOf(answer)) };
}

/** Converts a model's content to an assistant's message, as the SDK does for `response.messages`. */
export function answerFrom(content: Part[]): PromptMessage & { content: Part[] } {
  const parts = content.flatMap(({ type, providerMetadata: providerOptions, ...part }): Part[] => {
    const { text, toolCallId, toolName, providerExecuted } = part;
    if (type === "source" || part.preliminary || (type === "text" && !text && !providerOptions)) return [];
    if (type === "text") return [{ type, text, providerOptions }];
    if (type === "tool-call")
      return [{ type, toolCallId, toolName, input: parsedInput(part.input), providerExecuted, providerOptions }];
    if (type !== "tool-result") return [{ type, ...part, providerOptions }];
    const kind = part.isError ? "error-json" : typeof part.result === "string" ? "text" : "json";
    return [{ type, toolCallId, toolName, output: { type: kind, value: part.result }, providerOptions }];
  });
  // Empty text alone is no answer, whatever the provider attached to it.
  return { role: "assistant", content: parts.some(({ type, text }) => type !== "text" || text) ? parts : [] };
}

/** Converts a message of the log to one that the SDK takes as history. */
export function asModelMessage(message: PromptMessage): PromptMessage {
  if (!Array.isArray(message.content)) return message;
  const parts = partsOf(message).filter(({ type }) => message.role !== "assistant" || ANSWER_PARTS.test(type));
  return { ...message, content: parts.map(withUrls) };
}

/** Returns the nearest message that the server takes, since a refusal would cost the whole turn. */
export function storable(message: PromptMessage): PromptMessage {
  const json = JSON.stringify(message, function (this: Record<string, unknown>, key, written: unknown) {
    const given = this[key];
    return given instanceof Uint8Array ? toBase64(given) : written;
  });
  const whole: PromptMessage = JSON.parse(json, (_, value) =>
    typeof value === "string" ? value.replace(UNSTORABLE, "\ufffd") : value,
  );
  const isTooLarge = bytesOf(json) > MOST_MESSAGE_BYTES;
  let room = MOST_TEXT_BYTES;
  const content = partsOf(whole).flatMap((part): Part[] => {
    if (typeof part.text === "string") {
      const text = cut(part.text, room);
      room = Math.max(room - bytesOf(text) - 1, 0);
      return [{ ...part, text }];
    }
    if (!isTooLarge || bytesOf(JSON.stringify(part)) < MOST_TEXT_BYTES) return [part];
    if (part.type === "tool-result")
      return [{ ...part, output: { type: "text", value: "The result was too large to save." } }];
    return [
      part.type === "tool-call"
        ? { ...part, input: {} }
        : { type: "text", text: "[An attachment was too large to save.]" },
    ];
  });
  const fitted = { ...whole, content };
  return JSON.stringify(fitted) === json ? fitted : { ...fitted, metadata: { ...fitted.metadata, altered: true } };
}

function joined(first: Part[], second: Part[]): Part[] {
  const [end, start] = [first.at(-1), second[0]];
  if (end?.type !== "text" || start?.type !== "text") return [...first, ...second];
  return [...first.slice(0, -1), { ...start, text: `${end.text}${start.text}` }, ...second.slice(1)];
}

/** Version 7 takes a file's address only as a `URL`, which JSON has turned into text. */
function withUrls(part: Part): Part {
  const { data, output } = part as { data?: Part; output?: Part };
  if (data?.type === "url") return { ...part, data: { ...data, url: new URL(String(data.url)) } };
  if (output?.type !== "content") return part;
  return { ...part, output: { ...output, value: (output.value as Part[]).map(withUrls) } };
}

function parsedInput(input: unknown): unknown {
  try {
    return JSON.parse(String(input));
  } catch {
    return {};
  }
}

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

function cut(text: string, mostBytes: number): string {
  return text.length * 3 <= mostBytes
    ? text
    : text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(mostBytes)).read);
}
