// Writes the types of the HTTP API's JSON from specs/openapi.json, for tsc to check the console and the site against.
// They import it as console/api.js, which the `rootDirs` of tsconfig.json lead to.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const FOLDER = ".cache/types/console";

const { openapi, info, components } = JSON.parse(readFileSync("specs/openapi.json", "utf8"));
const { schemas } = components;
// For these fields, the document allows more than a response can hold.
schemas.Topic.required.push("scoping");
schemas.ModelCall.required.push("reply");
schemas.RunTrace.properties.input.anyOf[0] = { $ref: "#/components/schemas/Input" };
schemas.ConversationInput.properties.messages.items = { $ref: "#/components/schemas/MessageInput" };
schemas.Context.properties.messages.items = { $ref: "#/components/schemas/MessageInput" };

for (const { properties = {}, required = [] } of Object.values(schemas)) {
  for (const [name, field] of Object.entries(properties)) {
    // A response leaves an optional field out, where a request may also send null.
    if (field.anyOf && !required.includes(name)) field.anyOf = field.anyOf.filter((/** @type {any} */ { type }) => type !== "null");
  }
}

const types = await openapiTS({ openapi, info, components }, { rootTypes: true, rootTypesNoSchemaPrefix: true });
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/api.d.ts`, astToString(types));
