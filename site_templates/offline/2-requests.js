// Answers from the network, and from the offline copy only if that fails. Nothing is saved on the way.

// The desk, sign-in, forms and searches are not among these, so their requests never pass through here.
const STATIC_PATH = /^$|^(?!desk\/).*\/$|\.html$|^(assets|pictures|sections|story)\//;
const NETWORK_TIMEOUT_MS = 5000;

/** The ids of the pages that came from the copy, whose styles and pictures need not wait for the network. */
const offlinePages = new Set();

function withNotice(page, copy) {
  const marked = page.replace(/<body[^>]*>/, (tag) => tag + copy.notice);
  return new Response(marked, { headers: { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" } });
}

async function answerFromCopy({ request, resultingClientId }, copy, saved) {
  if (request.mode !== "navigate") return saved;
  offlinePages.add(resultingClientId);
  return withNotice(saved ? await saved.text() : copy.missing.replaceAll("SITE-ROOT/", ROOT.href), copy);
}

async function answer(event) {
  const { request } = event;
  const isPage = request.mode === "navigate";
  const copy = await findCopy();
  const saved = await copy?.find(request.url);
  if (saved && !isPage && offlinePages.has(event.clientId)) return saved;
  // The browser's own cache could pass off an old page as the latest.
  const network = fetch(request, isPage ? { cache: "no-cache" } : undefined);
  if (!saved && !(isPage && copy)) return network;
  // A home server that is out of reach often neither answers nor refuses, and a proxy answers 502 for it.
  const timeout = new Promise((resolve) => saved && setTimeout(resolve, NETWORK_TIMEOUT_MS));
  const response = await Promise.race([network, timeout]).catch(() => undefined);
  if (response?.status === 401) await dropCopies(); // the reader has to sign in, so the copy is not theirs to read
  return response && (response.status < 500 || !saved) ? response : answerFromCopy(event, copy, saved);
}

addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  const path = url.split(/[?#]/)[0].slice(ROOT.href.length);
  if (method === "GET" && url.startsWith(ROOT.href) && STATIC_PATH.test(path)) event.respondWith(answer(event));
});

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// A page sends "update" or "drop", and a port on which it learns the date of the copy that there then is.
addEventListener("message", (event) => {
  async function obey() {
    try {
      await (event.data === "update" ? updateCopy() : dropCopies());
    } catch (error) {
      if (error instanceof SignedOutError) await dropCopies();
    }
    event.ports[0].postMessage((await findCopy())?.date);
  }
  event.waitUntil(navigator.locks.request(CACHE_PREFIX, obey));
});
