/** Drives each supported version of the AI SDK with a scripted model. */
import { describe } from "node:test";
import { memoristMiddleware as withDefaults } from "memorist/ai-sdk";
import { z } from "zod";
import { client, collected, finishRuns, newUser } from "./support.js";

// Patient, so that a busy machine is not taken for an outage. A failure that a test does not expect fails it.
const rethrow = (error) =>
  queueMicrotask(() => {
    throw error;
  });
export const memoristMiddleware = (options) => withDefaults({ timeoutMs: 60_000, onError: rethrow, ...options });

export const says = (text) => [{ type: "text", text }];
export const calls = (city, toolName = "weather") => [
  { type: "reasoning", text: "Pondering.", providerMetadata: { host: { signature: "abc" } } },
  { type: "tool-call", toolCallId: city, toolName, input: JSON.stringify({ city }) },
];
export const user = (text) => ({ role: "user", content: says(text) });
export const assistant = (text) => ({ role: "assistant", content: says(text) });
export const asJson = (value) => JSON.parse(JSON.stringify(value));

/** A conversation of a user that no other test has. `ids` are the middleware's options. */
export function newChat() {
  const owner = newUser();
  const log = () => collected(client.conversations.messages("chat", owner));
  return {
    owner,
    ids: { ...owner, conversationId: "chat" },
    log,
    texts: async () =>
      (await log()).map(({ role, content }) => content.findLast(({ type }) => type === "text")?.text ?? role),
    async learnt() {
      await finishRuns(owner);
      return (await collected(client.memories.iterate(owner))).map(({ content }) => content).sort();
    },
  };
}

/** Writes a step's content as the parts of a stream. */
function* streamed(content, finish) {
  yield { type: "stream-start", warnings: [] };
  for (const [id, { type, text, ...rest }] of content.entries()) {
    if (!["text", "reasoning"].includes(type)) yield { type, text, ...rest };
    else {
      yield { type: `${type}-start`, id: `${id}` };
      for (const delta of text.split(/(?<= )/)) yield { type: `${type}-delta`, id: `${id}`, delta };
      yield { type: `${type}-end`, id: `${id}`, ...rest };
    }
  }
  yield { type: "finish", ...finish };
}

async function loaded(version) {
  const ai = await import(version);
  const mocks = await import(`${version}/test`);
  const Mock = mocks.MockLanguageModelV4 ?? mocks.MockLanguageModelV3;
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const inputSchema = z.object({ city: z.string() });
  const tools = { weather: ai.tool({ inputSchema, execute: ({ city }) => ({ city, rain: true }) }) };
  const failure = (statusCode) =>
    new ai.APICallError({
      message: `HTTP ${statusCode}`,
      url: "",
      requestBodyValues: {},
      statusCode,
      responseHeaders: { "retry-after-ms": "1" },
    });

  /** Returns a model that takes these steps in turn, and the list of its prompts. */
  function scripted(steps, middleware, timestamp) {
    const prompts = [];
    const next = ({ prompt }) => {
      const content = steps[prompts.push(prompt) - 1];
      if (content instanceof Error) throw content;
      const unified = content.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop";
      return [content, { finishReason: { unified }, usage }];
    };
    const model = new Mock({
      supportedUrls: { "*/*": [/./] },
      async doGenerate(params) {
        const [content, finish] = next(params);
        return { content, ...finish, warnings: [], response: { timestamp } };
      },
      doStream: async (params) => ({ stream: ai.simulateReadableStream({ chunks: [...streamed(...next(params))] }) }),
    });
    return [ai.wrapLanguageModel({ model, middleware }), prompts];
  }

  /** Makes a function that takes one turn, and returns its text, its new messages and the model's prompts. */
  const turnWith = (mode) => async (options, steps, call) => {
    const [model, prompts] = scripted(steps, options.specificationVersion ? options : memoristMiddleware(options));
    const errors = [];
    const onError = ({ error }) => errors.push(error);
    const result = await ai[mode]({ model, tools, stopWhen: ai.stepCountIs(5), onError, ...call });
    await result.consumeStream?.();
    if (errors.length > 0) throw errors[0];
    const added = asJson((await result.responseMessages) ?? (await result.response).messages);
    return { text: await result.text, prompts, added };
  };
  return { version, ai, Mock, inputSchema, failure, scripted, turnWith };
}

export const SDKS = await Promise.all(["ai", "ai7"].map(loaded));

/** Defines a group of tests for each version, generating and streaming. */
export function inEveryMode(define) {
  for (const sdk of SDKS)
    for (const mode of ["generateText", "streamText"])
      describe(`${sdk.version} ${mode}`, () => define({ ...sdk, mode, turn: sdk.turnWith(mode) }));
}
