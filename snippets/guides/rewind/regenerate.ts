import { Memorist } from "memorist";

const client = new Memorist();
const userId = "demo-rewind-jon";

const turn = [
  { role: "user", content: "Suggest a novel." },
  { role: "assistant", content: "Try Moby-Dick." },
];
const options = { userId, remember: true };
const saved = await client.conversations.append("reading", turn, options);
const [question, answer] = saved.messages;

// Jon asks for another answer. Keep his question, and drop what follows it.
await client.conversations.rewind("reading", {
  userId,
  after: question.sequence,
  expectedLastSequence: answer.sequence,
});
const another = { role: "assistant", content: "Try Middlemarch." };
await client.conversations.append("reading", [another], options);

const replay = await client.conversations.replay("reading", { userId });
for (const message of replay.messages) {
  console.log(message.sequence, message.content);
  //> 1 Suggest a novel.
  //> 2 Try Middlemarch.
}

await client.erase({ userId }); // Clean up.
