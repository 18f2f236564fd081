import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-rewind" };
const turns = [
  { id: "m1", role: "user", content: "I am going to Kyoto in April." },
  { id: "m2", role: "assistant", content: "Pack an umbrella." },
];
await client.conversations.append("trip", turns, user);

// Keep the question and remove its answer, to generate another.
const receipt = await client.conversations.rewind("trip", { ...user, after: 1 });
console.log(`Messages removed: ${receipt.messages}`);
//> Messages removed: 1
