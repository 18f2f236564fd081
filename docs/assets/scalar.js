// Starts Scalar, and keeps its address and colours in step with the page around the frame.
const page = window.parent.document.body;
const isDark = () => page.dataset.mdColorScheme === "slate";
history.replaceState(null, "", parent.location.hash);

const content = await (await fetch("openapi.json")).json();
// `memorist docs` names itself as the server. Any other host has only files, so the browser's engine answers.
const hasServer = content.servers[0].url === "/";

Scalar.createApiReference("#reference", {
  content,
  ...(!hasServer && { customFetch: answerInBrowser }),
  theme: "none",
  forceDarkModeState: isDark() ? "dark" : "light",
  hideDarkModeToggle: true,
  hideClientButton: true,
  defaultOpenAllTags: true,
  documentDownloadType: "none",
  showDeveloperTools: "never",
  // Each of these would call another host.
  withDefaultFonts: false,
  telemetry: false,
  agent: { disabled: true },
  mcp: { disabled: true },
});

new MutationObserver(() => {
  document.body.classList.toggle("dark-mode", isDark());
  document.body.classList.toggle("light-mode", !isDark());
}).observe(page, { attributeFilter: ["data-md-color-scheme"] });

// Links to the handbook open around the frame, not in it.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".markdown a[href]");
  if (!link || link.origin !== location.origin || link.pathname === location.pathname) return;
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const outer = page.appendChild(Object.assign(parent.document.createElement("a"), { href: link.href }));
  outer.click();
  outer.remove();
});

async function answerInBrowser(...given) {
  const request = new Request(...given);
  const { answer } = await parent.site.load("reference");
  const reply = await answer(request.method, request.url, [...request.headers], await request.text(), request.signal);
  return new Response(reply.status === 204 ? null : reply.body, reply);
}
