import { Memorist, UnavailableError } from "memorist";

type ChatMessage = { role: string; content: string };

// An answer should not wait long for its memories.
const client = new Memorist({
  timeoutMs: 1000,
  maxRetries: 0,
  fetch: () => Promise.reject(new Error("Down")), // This stages the outage.
});
const SYSTEM = { role: "system", content: "You are a helpful assistant." };

async function buildPrompt(userId: string, history: ChatMessage[], question: string) {
  let text = "";
  try {
    ({ text } = await client.recall(question, { userId }));
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
    console.warn(`Answering without memory: ${error.message}`);
  }
  const withNotes = `${text}\n\n${question}`.trimStart();
  return [SYSTEM, ...history, { role: "user", content: withNotes }];
}

const prompt = await buildPrompt("demo-yara", [], "What should I cook tonight?");
for (const message of prompt) {
  console.log(`[${message.role}] ${message.content}`);
  //> [system] You are a helpful assistant.
  //> [user] What should I cook tonight?
}
