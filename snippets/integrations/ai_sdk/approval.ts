// needs: ai, @ai-sdk/openai, zod, a language model
import { openai } from "@ai-sdk/openai";
import { generateText, type ModelMessage, tool, wrapLanguageModel } from "ai";
import { Memorist } from "memorist";
import { loadMessages, memoristMiddleware, saveToolResults } from "memorist/ai-sdk";
import { z } from "zod";

const providerOptions = { openai: { reasoningEffort: "none" } };
const tools = {
  book: tool({
    description: "Books a table.",
    inputSchema: z.object({ request: z.string() }),
    needsApproval: true,
    execute: async () => "The table is booked.",
  }),
  menu: tool({
    description: "Reads a day's menu.",
    inputSchema: z.object({ day: z.string() }),
    execute: async () => "Mushroom risotto.",
  }),
};

async function chat(userId: string, conversationId: string, message: ModelMessage) {
  const middleware = memoristMiddleware({ userId, conversationId });
  const model = wrapLanguageModel({ model: openai.chat("gpt-6-luna"), middleware });
  const messages = [...(await loadMessages(conversationId, { userId })), message];
  const result = await generateText({ model, tools, messages, providerOptions });
  await saveToolResults(conversationId, result.response.messages, { userId });
  return result;
}

const userId = "demo-ai-val";
const content = "Book a table for two.";
for (const part of (await chat(userId, "dinner", { role: "user", content })).content) {
  if (part.type !== "tool-approval-request") continue;
  console.log(`Ask the user to approve: ${part.toolCall.toolName}`);
  //> Ask the user to approve: book

  // Later, in another request:
  const { approvalId } = part;
  const { text } = await chat(userId, "dinner", {
    role: "tool",
    content: [{ type: "tool-approval-response", approvalId, approved: true }],
  });
  console.log(text);
  //> Noted!
}

await new Memorist().erase({ userId }); // Clean up.
