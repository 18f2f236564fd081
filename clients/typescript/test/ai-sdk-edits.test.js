/** Edited, regenerated and trimmed histories. The cases in histories.json are those of the Python adapters. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { Memorist } from "memorist";
import { loadMessages } from "memorist/ai-sdk";
import { assistant, calls, inEveryMode, memoristMiddleware, newChat, says, SDKS, user } from "./sdk.js";
import { client } from "./support.js";

const { recognise } = await import(new URL("history.js", import.meta.resolve("memorist/ai-sdk")));
const CASES = JSON.parse(readFileSync("histories.json", "utf8"));

describe("the shared cases", () => {
  for (const { name, log, history, rewind_after: rewindAfter, unsaved } of CASES) {
    test(name, () => {
      const logged = log.map(({ foreign, ...entry }) => ({
        id: `generated-${entry.sequence}`,
        isForeign: !!foreign,
        ...entry,
      }));
      assert.deepEqual(recognise(logged, history), { rewindAfter, unsaved: unsaved.map((at) => history[at]) });
    });
  }
});

describe("the shared cases, through the middleware and the server", () => {
  const hasNoGap = ({ log }) => log.every(({ sequence }, at) => sequence === at + 1);
  for (const { name, log, history, rewind_after: after, unsaved } of CASES.filter(hasNoGap)) {
    if (history.at(-1).role !== "user") continue;
    test(name, async () => {
      const chat = newChat();
      const stored = log.map(({ role, text, id, foreign }) => ({
        role,
        id,
        content: says(text),
        metadata: foreign ? {} : { adapter: "ai-sdk" },
      }));
      if (stored.length > 0) await client.conversations.append("chat", stored, chat.owner);
      const prompt = history.map(({ role, text, id }) => ({
        role,
        content: says(text),
        providerOptions: { memorist: { messageId: id } },
      }));
      const [model] = SDKS[0].scripted([says("The answer.")], memoristMiddleware({ ...chat.ids, remember: false }));
      await model.doGenerate({ prompt });
      const expected = [...log.slice(0, after ?? undefined), ...unsaved.map((at) => history[at])];
      assert.deepEqual(await chat.texts(), [...expected.map(({ text }) => text), "The answer."]);
    });
  }
});

inEveryMode(({ ai, turn }) => {
  const opening = [user("I sail."), assistant("Nice.")];
  async function begun() {
    const chat = newChat();
    await turn(chat.ids, [says("Nice.")], { prompt: "I sail." });
    return chat;
  }

  test("an edit undoes what the old message taught, before the recall", async () => {
    const chat = await begun();
    await turn(chat.ids, [calls("Graz"), says("No peanuts, then.")], {
      messages: [...opening, user("I am allergic to peanuts.")],
    });
    assert.deepEqual(await chat.learnt(), ["I am allergic to peanuts.", "I sail."]);
    const { prompts } = await turn(chat.ids, [calls("Linz"), says("Noted.")], {
      messages: [...opening, user("I am allergic to sesame.")],
    });
    assert.doesNotMatch(JSON.stringify(prompts), /peanuts/);
    assert.deepEqual(await chat.texts(), [
      "I sail.",
      "Nice.",
      "I am allergic to sesame.",
      "assistant",
      "tool",
      "Noted.",
    ]);
    assert.deepEqual(await chat.learnt(), ["I am allergic to sesame.", "I sail."]);
  });

  test("a regenerated answer replaces the first, also if that was only a tool call or had a prefill", async () => {
    const [chat, messages] = [await begun(), [...opening, user("I keep bees.")]];
    await turn(chat.ids, [calls("Graz")], { messages, stopWhen: ai.stepCountIs(1) });
    await turn(chat.ids, [says("Good.")], { messages });
    assert.deepEqual(await loadMessages("chat", chat.owner), [...messages, assistant("Good.")]);
    for (const text of ["fine.", "great."])
      await turn(chat.ids, [says(text)], { messages: [...messages, assistant("That is ")] });
    assert.deepEqual(await loadMessages("chat", chat.owner), [...messages, assistant("That is great.")]);
    assert.deepEqual(await chat.learnt(), ["I keep bees.", "I sail."]);
  });

  test("a turn that failed after a tool call, and that the application dropped, stays in the log", async () => {
    const chat = await begun();
    const failing = turn(chat.ids, [calls("Graz"), new Error("Broken")], { messages: [...opening, user("Rain?")] });
    await assert.rejects(failing, /Broken/);
    await turn(chat.ids, [says("Hi.")], { messages: [...opening, user("Hello?")] });
    assert.deepEqual((await chat.texts()).slice(2), ["Rain?", "assistant", "tool", "Hello?", "Hi."]);
  });

  test("with useChat's ids, the first message can be regenerated and edited", async () => {
    const chat = newChat();
    for (const [text, answer] of [
      ["I keep bees.", "One."],
      ["I keep bees.", "Two."],
      ["I keep hens.", "Three."],
    ]) {
      const messages = await ai.convertToModelMessages([{ id: "first", role: "user", parts: says(text) }]);
      await turn(chat.ids, [calls("Graz"), says(answer)], {
        messages,
        providerOptions: { memorist: { messageId: "first" } },
      });
      assert.deepEqual([await chat.texts(), await chat.learnt()], [[text, "assistant", "tool", answer], [text]]);
    }
  });

  test("a history that is pruned, windowed or summarised rewinds nothing", async () => {
    const chat = await begun();
    const summary = { ...user("So far: sailing."), providerOptions: { memorist: { recalled: true } } };
    const shortenings = [
      (messages) => messages,
      (messages) => ai.pruneMessages({ messages, reasoning: "all", toolCalls: "all" }),
      (messages) => [...messages.slice(0, 2), ...messages.slice(-4)],
      (messages) => [summary, ...messages.slice(-4)],
      () => [],
    ];
    // The later steps of each turn are pruned too.
    const prepareStep = ({ messages }) => ({ messages: ai.pruneMessages({ messages, reasoning: "all" }) });
    for (const shortened of shortenings) {
      const before = await chat.texts();
      const messages = [...shortened(await loadMessages("chat", chat.owner)), user("Yes.")];
      await turn(chat.ids, [calls("Graz"), says("OK.")], { messages, prepareStep });
      assert.deepEqual(await chat.texts(), [...before, "Yes.", "assistant", "tool", "OK."]);
    }
  });
});

const turn = SDKS[0].turnWith("generateText");
const exchange = (n) => [user(`Question ${n}`), assistant(`Answer ${n}`)];

async function chatOf(length) {
  const [chat, history] = [newChat(), Array.from({ length }, (_, n) => exchange(n)).flat()];
  await client.conversations.append(
    "chat",
    history.map((message) => ({ ...message, metadata: { adapter: "ai-sdk" } })),
    chat.owner,
  );
  return [chat, history];
}

test("a long chat's next turn reads only the log's end, and an early message can still be edited", async () => {
  const [[chat, history], read] = [await chatOf(100), []];
  const counting = async (url, request) => {
    const response = await fetch(url, request);
    if (url.endsWith("/replay")) read.push((await response.clone().json()).messages.length);
    return response;
  };
  await turn({ ...chat.ids, client: new Memorist({ fetch: counting }) }, [says("Next.")], {
    messages: [...history, user("More?")],
  });
  assert.deepEqual([read, (await chat.log()).length], [[50], 202]);
  await turn(chat.ids, [says("Other.")], { messages: [...exchange(0), user("Instead?")] });
  assert.deepEqual(await chat.texts(), ["Question 0", "Answer 0", "Instead?", "Other."]);
});

test("a message that is written between the read and the rewind is kept", async () => {
  const [[chat], failures] = [await chatOf(2), []];
  const racing = async (url, request) => {
    if (url.endsWith("/rewind")) await client.conversations.append("chat", [user("Meanwhile.")], chat.owner);
    return fetch(url, request);
  };
  const options = { ...chat.ids, client: new Memorist({ fetch: racing }), onError: ({ name }) => failures.push(name) };
  await turn(options, [says("Other.")], { messages: [...exchange(0), user("Instead?")] });
  assert.deepEqual((await chat.texts()).slice(2), ["Question 1", "Answer 1", "Meanwhile.", "Instead?", "Other."]);
  assert.deepEqual(failures, ["ConflictError"]);
});

test("a comparison that was delayed does not remove a turn that began later", async () => {
  const [chat, history] = await chatOf(1);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const stalling = new Memorist({ fetch: (...sent) => released.then(() => fetch(...sent)) });
  await turn({ ...chat.ids, client: stalling, timeoutMs: 20, onError() {} }, [says("Slow.")], {
    messages: [...history, user("First?")],
  });
  await turn(chat.ids, [says("Fast.")], {
    messages: [...history, user("First?"), assistant("Slow."), user("Second?")],
  });
  release();
  await loadMessages("chat", { ...chat.owner, client: stalling });
  assert.deepEqual((await chat.texts()).slice(2), ["Second?", "Fast.", "First?", "Slow."]);
});
