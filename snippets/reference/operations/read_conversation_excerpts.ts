import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-excerpts" };
const turns = [
  { id: "m1", role: "user", content: "My wifi password is Zebra!9921x" },
  { id: "m2", role: "assistant", content: "Enter it on the printer." },
];
await client.conversations.append("printer", turns, user);

const page = await client.conversations.excerpts("printer", {
  ...user,
  maxTokens: 500,
});
for (const excerpt of page.excerpts) {
  console.log(`${excerpt.role}: ${excerpt.text}`);
  //> user: My wifi password is [redacted password]
  //> assistant: Enter it on the printer.
}
