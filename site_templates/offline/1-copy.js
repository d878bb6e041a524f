// Saves the latest edition, as offline.json lists it. The files of this folder are joined into the service worker.

const ROOT = new URL(registration.scope);
const LISTING = "offline.json";
const CACHE_PREFIX = `newsblaster ${ROOT.pathname} `;
const MAX_COPY_BYTES = 30_000_000;
const PARALLEL_DOWNLOADS = 3;
const DOWNLOAD_TIMEOUT_MS = 60_000;
const PICTURE = /<img src="[./]*(pictures\/[^"]+)"/g;

/** The site refused a file, or sent another in its place, as one does that wants a password. */
class SignedOutError extends Error {}

/** Returns one key for all addresses of a file: hosts may drop "index.html" or ".html", and ignore a query. */
function keyOf(address) {
  return ROOT.origin + new URL(address, ROOT).pathname.replace(/(\/)index(\.html)?$|\.html$/, "$1");
}

async function cacheNames() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
}

/** Returns the newest complete copy. A copy is complete once it has its listing. */
async function findCopy() {
  for (const cacheName of (await cacheNames()).reverse()) {
    const find = (address) => caches.match(keyOf(address), { cacheName });
    const listing = await find(LISTING);
    if (listing) return { ...(await listing.json()), cacheName, find };
  }
}

async function dropCopies(except) {
  for (const name of await cacheNames()) if (name !== except) await caches.delete(name);
}

/** Returns a file of the site, or nothing if the site no longer has it. */
async function download(path) {
  const response = await fetch(new URL(path, ROOT), { cache: "no-cache", signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if ([401, 403].includes(response.status) || keyOf(response.url) !== keyOf(path)) throw new SignedOutError(path);
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** Fills a cache with the listed files, and then with their pictures, until it has MAX_COPY_BYTES. */
async function fill(cache, files, previous) {
  const pictures = new Set();
  let room = MAX_COPY_BYTES;

  async function save(path) {
    // A picture's name is a digest, so it never changes.
    const kept = path.startsWith("pictures/") && (await previous?.find(path));
    const body = await (kept || (await download(path)))?.blob();
    if (!body || (room -= body.size) < 0) return;
    if (path.endsWith(".html")) for (const [, picture] of (await body.text()).matchAll(PICTURE)) pictures.add(picture);
    await cache.put(keyOf(path), new Response(body));
  }

  async function work(queue) {
    for (const path of queue) if (room > 0) await save(path);
  }

  for (const paths of [files, pictures]) {
    const queue = paths.values();
    await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, () => work(queue)));
  }
}

/** Replaces the copy if the edition has changed. If that fails, the previous copy stays. */
async function updateCopy() {
  const listing = await (await download(LISTING))?.json();
  if (!listing) return dropCopies();
  const previous = await findCopy();
  if (listing.version === previous?.version) return;
  await dropCopies(previous?.cacheName); // which leaves no unfinished copy behind
  const name = CACHE_PREFIX + listing.version;
  const cache = await caches.open(name);
  await fill(cache, listing.files, previous);
  const current = await download(LISTING);
  // If the site was published meanwhile, the files may be of two editions.
  if ((await current?.json())?.version !== listing.version) return;
  await cache.put(keyOf(LISTING), new Response(JSON.stringify(listing)));
  await dropCopies(name);
}
