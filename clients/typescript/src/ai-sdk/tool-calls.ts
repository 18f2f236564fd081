/**
 * Pairs tool calls with their results.
 *
 * Middleware sees a result only when it is sent to the model, so the log may have a call without one. The SDK refuses
 * such a history, so a loaded one has a placeholder there, which gives way if the application brings the real result.
 */
import { memoristOptionsOf, type Part, partsOf, type PromptMessage } from "./messages.js";

const NO_RESULT = "No result is recorded for this call. It may or may not have run.";

/** An assistant's message, and the tool messages that answer its calls. */
interface Step {
  message: PromptMessage;
  replies: PromptMessage[];
  /** The calls and approval requests that have no reply, by their ids. */
  pending: Map<unknown, Part>;
}

export function callIdsOf(message: PromptMessage): unknown[] {
  return partsOf(message).flatMap(({ type, toolCallId }) => (type === "tool-call" ? [toolCallId] : []));
}

/** Reduces the tool messages among `messages` to the parts that the log is waiting for. */
export function missingResults(log: PromptMessage[], messages: PromptMessage[]): PromptMessage[] {
  const pending = pendingIds(log);
  return messages.flatMap((message) => {
    // The SDK takes this flag off in a prompt, and without it would not send the response to the provider again.
    const content = partsOf(message)
      .filter((part) => message.role === "tool" && pending.has(idOf(part)))
      .map((part) => (part.type === "tool-approval-response" ? { ...part, providerExecuted: true } : part));
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}

/**
 * Returns what the log lacks of the step that the SDK finished after the model's last answer, as tool messages.
 * The answer is logged already, so its approval requests travel in one of those until the history is loaded.
 */
export function missingOutcomes(log: PromptMessage[], answer: PromptMessage, after: PromptMessage[]): PromptMessage[] {
  const results = after.map((message) => ({ ...message, content: partsOf(message).filter(isForModel) }));
  const missing = missingResults(log, results);
  const pending = pendingIds([...log, ...missing]);
  const known = new Set(log.flatMap((message) => [...partsOf(message), ...approvalRequestsOf(message)]).map(idOf));
  const approvalRequests = partsOf(answer).filter(
    (part) => part.type === "tool-approval-request" && pending.has(part.toolCallId) && !known.has(part.approvalId),
  );
  const requests = { role: "tool", content: [], providerOptions: { memorist: { approvalRequests } } };
  return approvalRequests.length > 0 ? [...missing, requests] : missing;
}

/** Puts each call's result, or a placeholder, right after it. A result without its call is left out. */
export function withPairedResults(log: PromptMessage[]): PromptMessage[] {
  return stepsOf(log).flatMap(({ message, replies, pending }) => {
    // Only a call that has not run can be approved, so that a response which is sent twice does not run it again.
    const requests = replies.flatMap(approvalRequestsOf).filter(({ toolCallId }) => pending.has(toolCallId));
    const calls = [...pending.values()].filter(
      ({ type, providerExecuted }) => type === "tool-call" && !providerExecuted,
    );
    return [
      requests.length > 0 ? { ...message, content: [...partsOf(message), ...requests] } : message,
      ...replies,
      { role: "tool", content: calls.map(placeholderFor) },
    ].filter(({ content }) => content?.length);
  });
}

/** Takes out each placeholder whose real result has come. The SDK has joined both into one message by now. */
export function withoutReplacedPlaceholders(message: PromptMessage): PromptMessage {
  const parts = partsOf(message);
  const real = new Set(parts.filter((part) => !isPlaceholder(part)).map(idOf));
  const content = parts.filter((part) => !(isPlaceholder(part) && real.has(idOf(part))));
  return content.length < parts.length ? { ...message, content } : message;
}

export function withoutPlaceholders(message: PromptMessage): PromptMessage[] {
  const content = partsOf(message).filter((part) => !isPlaceholder(part));
  return content.length > 0 ? [{ ...message, content }] : [];
}

/** Gives each reply to the latest call with its id, since some providers use the same ids in every step. */
function stepsOf(log: PromptMessage[]): Step[] {
  const steps: Step[] = [];
  const stepOfId = new Map<unknown, Step>();
  const settle = (part: Part) => stepOfId.get(idOf(part))?.pending.delete(idOf(part));
  for (const message of log) {
    if (message.role === "tool" && Array.isArray(message.content)) {
      const parts = partsOf(message).filter(settle);
      const ids = [...parts.map(idOf), ...approvalRequestsOf(message).map(({ toolCallId }) => toolCallId)];
      for (const step of new Set(ids.map((id) => stepOfId.get(id))))
        step?.replies.push({ ...message, content: parts.filter((part) => stepOfId.get(idOf(part)) === step) });
      continue;
    }
    const step: Step = { message, replies: [], pending: new Map() };
    steps.push(step);
    for (const part of partsOf(message)) {
      if (part.type === "tool-result") settle(part);
      if (part.type !== "tool-call" && part.type !== "tool-approval-request") continue;
      step.pending.set(idOf(part), part);
      stepOfId.set(idOf(part), step);
    }
  }
  return steps;
}

function pendingIds(log: PromptMessage[]): Set<unknown> {
  return new Set(stepsOf(log).flatMap(({ pending }) => [...pending.keys()]));
}

/** Returns the id that pairs a call with its result, or an approval request with its response. */
function idOf({ approvalId, toolCallId }: Part): unknown {
  return approvalId ?? toolCallId;
}

function approvalRequestsOf(message: PromptMessage): Part[] {
  return (memoristOptionsOf(message).approvalRequests as Part[] | undefined) ?? [];
}

function isForModel({ type, providerExecuted }: Part): boolean {
  return type !== "tool-approval-response" || providerExecuted === true;
}

function placeholderFor({ toolCallId, toolName }: Part): Part {
  const [output, providerOptions] = [{ type: "text", value: NO_RESULT }, { memorist: { placeholder: true } }];
  return { type: "tool-result", toolCallId, toolName, output, providerOptions };
}

function isPlaceholder(part: Part): boolean {
  return memoristOptionsOf(part).placeholder === true;
}
