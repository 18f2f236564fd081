import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-delete-document" };
await client.documents.put("notes.txt", "The bins go out on Monday.", {
  format: "text",
  ...user,
});

await client.documents.delete("notes.txt", user);
const { documents } = await client.documents.list(user);
console.log(`Documents left: ${documents.length}`);
//> Documents left: 0
