// Shows what a run of a snippet did. Every text goes in as a text node, never as markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children.flat().filter(Boolean));
  return made;
}

// Its content is made when it is first opened.
function disclosure(className, title, content) {
  const details = element("details", className, element("summary", "", title));
  details.addEventListener("toggle", () => details.append(...content().filter(Boolean)), { once: true });
  return details;
}

const note = (text) => element("p", "run-note", text);
const scrolling = (tag, className, ...children) => Object.assign(element(tag, className, ...children), { tabIndex: 0 });
const labelled = (label, text) => (text ? [note(label), scrolling("pre", "run-text", text)] : []);
const ofMore = (shown, all) => shown.length < all && note(`${shown.length} of ${all} are shown.`);

export function inspect(holder, report) {
  if (!report.exchangeCount) return;
  const { exchanges, exchangeCount, memories, memoryCount, runs } = report;
  const earlier = () => report.isBeforeErasure && note("As it was before the example's closing erasure.");
  holder.replaceChildren(
    disclosure("run-part", `Requests (${exchangeCount})`, () => [
      ...exchanges.map(exchange),
      ofMore(exchanges, exchangeCount),
    ]),
    disclosure("run-part", `Memories (${memoryCount})`, () => [
      earlier(),
      memories.length ? table(memories) : note("None is stored."),
      ofMore(memories, memoryCount),
    ]),
    disclosure("run-part", `Pipeline runs (${runs.length})`, () => [
      earlier(),
      ...(runs.length ? runs.map(way) : [note("No input went through a pipeline.")]),
    ]),
  );
}

function exchange({ method, path, status, sent, received }) {
  const outcome = element("span", /^2/.test(status) ? "run-status" : "run-status run-bad", status);
  return disclosure("run-exchange", [`${method} ${path} `, outcome], () => [
    ...labelled("Request", sent),
    ...labelled("Reply", received),
  ]);
}

function table(memories) {
  const details = ({ key, version, pinned, archived, tags, metadata }) =>
    [
      key && `key ${key}`,
      `version ${version}`,
      pinned && "pinned",
      archived && "archived",
      ...tags.map((tag) => `#${tag}`),
      Object.keys(metadata).length && JSON.stringify(metadata),
    ].filter(Boolean);
  const scope = ({ user_id, topic, properties }) => [user_id ?? "shared", topic, ...Object.values(properties ?? {})];
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return element(
    "table",
    "run-memories",
    row("th", "Content", "Scope", "Details"),
    memories.map((memory) => row("td", memory.content, scope(memory).join(", "), details(memory).join(", "))),
  );
}

// From any one entry a pipeline is a tree, so it is drawn as nested lists.
function way(run, index) {
  const steps = new Map(run.pipeline.map((step) => [step.id, step]));
  const visits = (id) => run.taken.filter((taken) => taken.step === id);
  const first = run.pipeline[run.starting_step - 1];
  const branch = (step, unvisited = "not reached") => {
    const isHeld = step.type === "Buffer" && visits(step.id).length > 0;
    const below = step.next.map((id) => branch(steps.get(id), isHeld ? "left to the buffer's own run" : unvisited));
    const hasFired = step === first && run.input_type === "buffer";
    return element("li", "", box(step, visits(step.id), hasFired, unvisited), below.length > 0 && element("ul", "", below));
  };
  // A compression or a rebuild has steps of its own, one after another.
  const chain = ([taken, ...rest]) =>
    taken && element("li", "", box({ id: taken.step, type: taken.type }, [taken]), rest.length > 0 && element("ul", "", chain(rest)));
  const ending = [run.status, run.outcome, run.error].filter(Boolean).join(", ").replaceAll("_", " ");
  const title = `Run ${index + 1}, ${run.input_type.replace("_", "-")}${run.user_id ? ` for ${run.user_id}` : ""}: ${ending}`;
  return element("div", "run-way", note(title), element("ul", "", first ? branch(first) : chain(run.taken)));
}

function box(step, visits, hasFired, unvisited) {
  const failed = visits.at(-1)?.error;
  const items = visits.filter((visit) => !visit.error).flatMap((visit) => visit.output);
  const line = ({ action, content }) => element("div", "run-item", action && element("b", "", `${action} `), content);
  let remark = failed ?? (items.length === 0 && "nothing came out");
  if (visits.some((visit) => visit.is_redacted)) remark = "its text was erased";
  if (visits.length === 0) remark = hasFired ? "fired" : unvisited;
  return element(
    "div",
    `run-step ${failed ? "run-bad" : visits.length || hasFired ? "run-taken" : ""}`,
    element("div", "", element("strong", "", step.type), ` ${step.id}`),
    items.slice(0, 5).map(line),
    items.length > 5 && note(`and ${items.length - 5} more`),
    remark && note(remark),
  );
}
