import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-put-document" };

const stored = await client.documents.put(
  "bike.md",
  "## Tyres\nPump them to 4 bar.",
  user,
);
console.log(`${stored.name} has ${stored.chunks} chunk.`);
//> bike.md has 1 chunk.
