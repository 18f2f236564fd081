// needs: openai, a language model
import { Memorist } from "memorist";
import OpenAI from "openai";

type Message = OpenAI.ChatCompletionMessageParam;

const llm = new OpenAI();
const client = new Memorist();
const SYSTEM: Message = { role: "system", content: "You are a helpful assistant." };

async function chat(
  userId: string,
  conversationId: string,
  history: Message[],
  question: string,
) {
  const options = { userId, conversationId, recentTurns: history.length };
  const recalled = await client.recall(question, options);
  const withNotes = `${recalled.text}\n\n${question}`.trimStart();

  const asked: Message = { role: "user", content: question };
  const messages = [SYSTEM, ...history, { ...asked, content: withNotes }];
  const reply = await llm.chat.completions.create({ model: "gpt-6-luna", messages });
  const answered = reply.choices[0].message;
  history.push(asked, answered);

  const turn = [asked, answered];
  await client.conversations.append(conversationId, turn, { userId, remember: true });
  return answered.content;
}

console.log(await chat("demo-wren", "monday", [], "I'm vegetarian."));
//> Noted!

// Days later, in a new conversation, the history is empty again.
console.log(await chat("demo-wren", "friday", [], "What should I cook tonight?"));
//> Try a mushroom risotto.

await client.erase({ userId: "demo-wren" }); // Clean up.
