// Shows messages as a chat.
/** @import { Conversation, MessageInput, Replay, ToolCall } from "./api.js" */
/** @import { Child } from "./elements.js" */
import { chips, clipped, element, note } from "./elements.js";

/**
 * A conversation's log, from its start.
 * @param {Conversation} conversation
 * @param {Replay} replay
 */
export function conversationView({ conversation_id, user_id, metadata }, { messages, has_more, last_sequence }) {
  return element(
    "div",
    "mem-section mem-conversation",
    element("div", "mem-heading", `${user_id ?? "No user"} · ${conversation_id}`),
    chips(Object.entries(metadata).map(([name, value]) => `${name}: ${JSON.stringify(value)}`)),
    has_more && note(`The first ${messages.length} messages are shown. The log ends at number ${last_sequence}.`),
    messages.length > 0 ? chat(messages) : note("It has no messages."),
  );
}

/** @param {MessageInput[]} messages */
export function chat(messages) {
  return element("div", "mem-chat", messages.map((message) => bubble(message)));
}

/**
 * A message's text, with a tool's part as JSON, and a mark for any other part, such as an image.
 * @param {MessageInput} message
 */
export function textOf({ content, refusal }) {
  if (!Array.isArray(content)) return content ?? refusal ?? "";
  return content.map(({ type, ...part }) => part.text ?? (/tool/.test(`${type}`) ? `[${type}] ${JSON.stringify(part)}` : `[${type}]`)).join("\n");
}

/**
 * @param {MessageInput & {sequence?: number}} message
 * @param {Child[]} [details] More to say after the speaker, such as the time.
 */
export function bubble(message, details = []) {
  const { role, name, sequence, tool_calls, function_call } = message;
  const text = textOf(message);
  const made = element(
    "div",
    "mem-message",
    note(sequence !== undefined && `${sequence}. `, name ? `${name} (${role})` : role, ...details),
    text && clipped(text, "mem-content"),
    tool_calls?.map(toolCall),
    function_call && toolCall({ function: function_call }),
  );
  made.dataset.role = role;
  return made;
}

/** @param {Partial<ToolCall>} call */
function toolCall(call) {
  const name = call.function?.name ?? call.custom?.name ?? "tool";
  return clipped(`${name}(${call.function?.arguments ?? call.custom?.input ?? ""})`, "mem-verbatim");
}
