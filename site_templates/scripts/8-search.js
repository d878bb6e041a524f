// Asks Pagefind and the server's photo search which pages match, and takes from each of those its own card or tile.

const RESULT_BATCH_SIZE = 12;
const TYPING_PAUSE_MS = 250;

async function openIndex() {
  const [newest, ...older] = await (await fetchFile("search/shards.json")).json();
  const folder = (shard) => new URL(`search/${shard}/`, ROOT).pathname;
  const pagefind = await import(`${folder(newest)}pagefind.js`);
  await pagefind.options({ basePath: folder(newest) });
  await Promise.all(older.map((shard) => pagefind.mergeIndex(folder(shard))));
  return pagefind;
}

/** Returns the card or tile for a page's path or a Pagefind result, or null if that page is already `shown`. */
async function resultOf(match, shown) {
  const path = match.data ? (await match.data()).raw_url.slice(1) : match;
  if (shown.has(path)) return null;
  shown.add(path);
  return (await fetchPage(path)).querySelector("[data-result] > *");
}

whenPresent("form.search", (form) => {
  const input = form.elements.q;
  const status = document.querySelector("#found");
  const photoSearch = new PhotoSearch(document.querySelector(".finder"), () => search(true));
  let index, latest, timer;

  async function withWords(kind, words) {
    return words ? (await (await (index ??= openIndex())).search(words, { filters: { kind } })).results : [];
  }

  async function fill(kind, matches, request) {
    const section = document.querySelector(`[data-results=${kind}]`);
    const [list, more] = [section.querySelector(".grid, .stories"), section.querySelector(".more")];
    const [unseen, shown] = [[...matches], new Set()];

    async function showMore(how) {
      const next = unseen.splice(0, RESULT_BATCH_SIZE);
      const outcomes = await Promise.allSettled(next.map((match) => resultOf(match, shown)));
      if (request !== latest) return;
      list[how](...outcomes.map(({ value }) => value).filter(Boolean));
      enhanceAgain(list);
      section.hidden = !matches.length;
      more.hidden = !unseen.length;
      more.onclick = () => showMore("append");
      loadMoreByGrid.set(list, more.onclick);
    }
    await showMore("replaceChildren");
  }

  /** Shows the results and returns the status text. Caption matches follow the server's, unless a filter is set. */
  async function show(words, request) {
    const [stories, captioned, { fitting = [], closest = [], error }] = await Promise.all([
      withWords("story", words),
      withWords("photo", photoSearch.filters.length ? "" : words),
      photoSearch.ask(words),
    ]);
    const photos = fitting.length + captioned.length ? [...fitting, ...captioned] : closest;
    await Promise.all([fill("story", stories, request), fill("photo", photos, request)]);

    const storyCount = counted(stories.length, "story", "stories");
    if (error) return error;
    if (!words && !photoSearch.example) return "";
    if (!stories.length && !photos.length) return words ? `Nothing was found for “${words}”.` : "No photo was found.";
    if (!closest.length) return `${storyCount} and ${counted(photos.length, "photo")}`;
    const ranked = photos === closest ? "No photo fits well; these come closest." : "The photos that fit best come first.";
    return stories.length ? `${ranked} Below them: ${storyCount}.` : ranked;
  }

  async function search(again = false) {
    if (photoSearch.example) input.value = "";
    const words = input.value.trim();
    if (words === latest?.words && !again) return;
    const request = (latest = { words });
    const query = `${photoSearch.parameters(words)}`;
    history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
    status.textContent = words || photoSearch.example ? "Searching…" : "";
    try {
      const outcome = await show(words, request);
      if (request === latest) status.textContent = outcome;
    } catch {
      index = latest = undefined;
      status.textContent = FROM_DISK ? "Search needs a web server." : "The search index could not be loaded.";
    }
  }

  input.addEventListener("input", () => {
    photoSearch.setExample();
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(true);
  });
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  search();
});
