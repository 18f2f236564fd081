/** Reads a model's stream on its way to the caller, to learn what the model answered. */
import type { Part } from "./messages.js";
import type { Outcome } from "./turn.js";

// These steer the stream, or are pieces of a part that also comes whole. Any other part is content.
const NOT_CONTENT = /^(finish|ping|raw)$|-(start|delta|end)$/;

/** Passes every part on unchanged. `onEnd` is called once, and awaited before the reader learns of the end. */
export function observed<Streamed extends { type: string }>(
  stream: ReadableStream<Streamed>,
  signal: AbortSignal | undefined,
  onEnd: (outcome: Outcome) => Promise<void>,
): ReadableStream<Streamed> {
  const reader = stream.getReader();
  const content: Part[] = [];
  const open = new Map<string, Part>();
  let timestamp: Date | undefined;
  let hasFailed = false;
  let ending: Promise<void> | undefined;

  function end(how: "finished" | "stopped" | "broken"): Promise<void> {
    if (ending) return ending;
    signal?.removeEventListener("abort", stop);
    // The text is copied, since it grows if more is read while the save waits.
    const shown = content.filter(({ type, text }) => type === "text" && text).map((part) => ({ ...part }));
    const outcomes = { finished: { content, timestamp }, stopped: { content: shown, timestamp, isPartial: true } };
    return (ending = onEnd(how === "broken" || hasFailed ? {} : outcomes[how]));
  }

  function note(part: Part): void {
    const [, kind, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(part.type) ?? [];
    if (kind) {
      const key = `${kind} ${part.id}`;
      const text = (phase !== "start" && open.get(key)) || { type: kind, text: "" };
      if (open.get(key) !== text) content.push(text);
      open.set(key, text);
      text.text = `${text.text}${part.delta ?? ""}`;
      text.providerMetadata = part.providerMetadata ?? text.providerMetadata;
    } else if (part.type === "response-metadata") timestamp = (part.timestamp as Date) ?? timestamp;
    else if (part.type === "error") hasFailed = true;
    else if (!NOT_CONTENT.test(part.type)) content.push(part);
  }

  // The SDK may stop reading when its signal aborts, without cancelling the stream.
  const stop = () => void end("stopped");
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch(async (error) => {
        await end("broken");
        throw error;
      });
      if (done || value.type === "finish") await end(done ? "broken" : "finished");
      if (done) return controller.close();
      note(value);
      controller.enqueue(value);
    },
    async cancel(reason) {
      await Promise.all([end("stopped"), reader.cancel(reason)]);
    },
  });
}
