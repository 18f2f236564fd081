// Starts Scalar, and keeps its colours in step with the page around the frame.
const page = window.parent.document.body;
const isDark = () => page.dataset.mdColorScheme === "slate";

Scalar.createApiReference("#reference", {
  url: "openapi.json",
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
