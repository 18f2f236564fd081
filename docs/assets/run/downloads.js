// Gets the engine's files, from the browser's cache where it can.
const CACHE = "memorist-engine";

// Returns a promise of each file's bytes, by name. `onProgress` hears of bytes that come over the network.
export async function download(files, root, onProgress) {
  const cache = await globalThis.caches?.open(CACHE).catch(() => undefined);
  let [loaded, total] = [0, 0];

  async function get({ src, bytes, integrity }) {
    const url = new URL(src, root).href;
    const kept = await cache?.match(url);
    if (kept) return unpack(await kept.blob(), integrity);
    total += bytes ?? 0;
    const reply = await fetch(url, { integrity }).catch(() => {
      throw new Error("The download failed. Check your connection, and press Run again.");
    });
    if (!reply.ok) throw new Error(`${src} gave ${reply.status}. Reload the page.`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        if (bytes) onProgress((loaded += chunk.length), total);
        stream.enqueue(chunk);
      },
    });
    const blob = await new Response(reply.body.pipeThrough(counter)).blob();
    // Unpacking checks it, so that a broken download is never kept. A full cache only costs the next visit.
    const content = await unpack(blob, integrity);
    await cache?.put(url, new Response(blob)).catch(() => {});
    return content;
  }

  return Object.fromEntries(Object.entries(files).map(([name, file]) => [name, get(file)]));
}

// Another copy of the site may share this host, so only files under this one's root are dropped.
export async function dropOutdated(files, root) {
  const cache = await globalThis.caches?.open(CACHE);
  const current = new Set(Object.values(files).map(({ src }) => new URL(src, root).href));
  for (const request of (await cache?.keys()) ?? []) {
    if (request.url.startsWith(`${root}assets/`) && !current.has(request.url)) await cache.delete(request);
  }
}

// The site's own files are gzipped. Those on a CDN are not, and have an integrity hash instead.
async function unpack(blob, integrity) {
  const stream = integrity ? blob.stream() : blob.stream().pipeThrough(new DecompressionStream("gzip"));
  const content = await new Response(stream).arrayBuffer().catch(() => {
    throw new Error("A download was damaged. Press Run again.");
  });
  return new Uint8Array(content);
}

export const asUrl = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
export const asModule = (bytes) => import(asUrl(bytes, "text/javascript"));
