// Gives each runnable snippet its buttons. All else is loaded at the first click.
{
  let modules;

  // An import map must come before the first module, and may name a CDN, so it is made here.
  site.load = async (name) => {
    modules ??= fetch(site.url("assets/vendor/editor.json"))
      .then((reply) => reply.json())
      .then((editor) => {
        const map = { imports: {}, integrity: {} };
        for (const [specifier, { src, integrity }] of Object.entries(editor)) {
          map.imports[specifier] = site.url(src);
          map.integrity[site.url(src)] = integrity;
        }
        const script = { type: "importmap", textContent: JSON.stringify(map) };
        document.body.append(Object.assign(document.createElement("script"), script));
      })
      .catch((error) => {
        modules = undefined;
        throw error;
      });
    await modules;
    return import(site.url(`assets/run/${name}.js`));
  };

  const PANEL = `
    <div class="run-bar">
      <button type="button" data-action="run" class="run-primary">Run</button>
      <button type="button" data-action="stop" hidden>Stop</button>
      <button type="button" data-action="edit">Edit</button>
      <button type="button" data-action="reset" hidden>Reset</button>
      <progress aria-label="Loading the engine" hidden></progress>
      <span role="status"></span>
    </div>
    <p class="run-notice" hidden></p>
    <pre class="run-output" role="log" aria-label="Output" tabindex="0" hidden></pre>
    <pre class="run-warnings" role="group" aria-label="Standard error" tabindex="0" hidden></pre>
    <div class="run-inspector"></div>`;

  document$.subscribe(() => {
    for (const block of document.querySelectorAll(".runnable")) {
      const panel = Object.assign(document.createElement("div"), { className: "run-panel", innerHTML: PANEL });
      block.after(panel);
      let snippet;
      panel.addEventListener("click", async ({ target }) => {
        if (!target.dataset.action) return;
        try {
          snippet ??= site.load("snippet").then(({ Snippet }) => new Snippet(block, panel));
          await (await snippet)[target.dataset.action]();
        } catch (error) {
          panel.querySelector("[role=status]").textContent = `That did not load. Reload the page. (${error.message})`;
        }
      });
    }
  });
}
