import { Memorist } from "memorist";

const client = new Memorist();
const user = { userId: "demo-api-documents" };
await client.documents.put("notes.txt", "The bins go out on Monday.", {
  format: "text",
  ...user,
});

const page = await client.documents.list(user);
for (const { name, version } of page.documents) {
  console.log(`${name} is at version ${version}.`);
  //> notes.txt is at version 1.
}
