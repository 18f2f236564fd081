// What must be in place before the theme's own script starts. The build fills in the lists.
const site = {
  root: new URL("..", document.currentScript.src),
  url: (address) => new URL(address, site.root).href,
};
window.site = site;

// The theme changes pages in place only for the addresses in the sitemap. Those would have to be known when
// the site is built, so it is given a sitemap for wherever the site now is.
{
  const pages = {{ pages | map(attribute="url") | list | tojson }};
  const entries = pages.map((page) => `<url><loc>${site.url(page).replaceAll("&", "&amp;")}</loc></url>`);
  const sitemap = URL.createObjectURL(new Blob([`<urlset>${entries.join("")}</urlset>`], { type: "text/xml" }));
  const open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, url, ...rest) {
    return open.call(this, method, String(url) === site.url("sitemap.xml") ? sitemap : url, ...rest);
  };
}

// Mermaid is large. The theme would get it from a CDN unless it finds one, so this stands in until it draws.
{
  const { src, integrity } = {{ config.extra.vendor.mermaid | tojson }};
  let loaded;
  window.mermaid = {
    initialize(settings) {
      loaded = new Promise((onload, onerror) => {
        const script = { src: site.url(src), integrity, crossOrigin: "anonymous", onload, onerror };
        document.body.append(Object.assign(document.createElement("script"), script));
      }).then(() => window.mermaid.initialize(settings));
    },
    render: (...diagram) => loaded.then(() => window.mermaid.render(...diagram)),
  };
}
