import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-get-document" };
await client.documents.put("notes.txt", "The bins go out on Monday.", {
  format: "text",
  ...user,
});

const { content } = await client.documents.get("notes.txt", user);
console.log(content);
//> The bins go out on Monday.
