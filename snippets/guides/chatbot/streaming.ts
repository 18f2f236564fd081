// needs: openai, a language model
import { Memorist } from "memorist";
import OpenAI from "openai";

type Message = OpenAI.ChatCompletionMessageParam;

const llm = new OpenAI();
const client = new Memorist();
const SYSTEM: Message = { role: "system", content: "You are a helpful assistant." };

async function* streamAnswer(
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
  let answer = "";
  try {
    const request = { model: "gpt-6-luna", messages, stream: true } as const;
    for await (const chunk of await llm.chat.completions.create(request)) {
      const piece = chunk.choices[0]?.delta.content;
      if (!piece) continue;
      answer += piece;
      yield piece;
    }
  } finally {
    // This also runs if the user leaves halfway. The answer is empty if the model
    // failed before its first word.
    if (answer) {
      const turn: Message[] = [asked, { role: "assistant", content: answer }];
      history.push(...turn);
      await client.conversations.append(conversationId, turn, {
        userId,
        remember: true,
      });
    }
  }
}

await client.memories.put([{ content: "I'm vegetarian." }], { userId: "demo-xavi" });
const question = "What should I cook tonight?";
for await (const piece of streamAnswer("demo-xavi", "dinner", [], question)) {
  console.log(`Send to the user: "${piece}"`);
  //> Send to the user: "Try "
  //> Send to the user: "a "
  //> Send to the user: "mushroom "
  //> Send to the user: "risotto."
}

await client.erase({ userId: "demo-xavi" }); // Clean up.
