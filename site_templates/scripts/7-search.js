// Asks Pagefind which pages match, and takes from each of those its own card or tile.

const RESULTS_AT_ONCE = 12;
const TYPING_PAUSE_MS = 250;

async function openIndex() {
  const [newest, ...older] = await (await fetchFile("search/shards.json")).json();
  const folder = (shard) => new URL(`search/${shard}/`, ROOT).pathname;
  const pagefind = await import(`${folder(newest)}pagefind.js`);
  await pagefind.options({ basePath: folder(newest) });
  await Promise.all(older.map((shard) => pagefind.mergeIndex(folder(shard))));
  return pagefind;
}

async function resultOf(match) {
  const page = await fetchPage(`.${(await match.data()).raw_url}`);
  return page.querySelector("[data-result] > *");
}

whenPresent("form.search", (form) => {
  const input = form.elements.q;
  const status = document.querySelector("#found");
  let index, latest, timer;

  /** Gives the number of matches. */
  async function fill(section, words) {
    const kind = section.dataset.results;
    const [list, more] = [section.querySelector(".grid, .stories"), section.querySelector(".more")];
    const unseen = words ? (await (await index).search(words, { filters: { kind } })).results : [];
    const total = unseen.length;

    async function showMore(how) {
      const outcomes = await Promise.allSettled(unseen.splice(0, RESULTS_AT_ONCE).map(resultOf));
      if (words !== latest) return;
      list[how](...outcomes.map(({ value }) => value).filter(Boolean));
      enhanceAgain(list);
      section.hidden = !total;
      more.hidden = !unseen.length;
      more.onclick = () => showMore("append");
      sequels.set(list, more.onclick);
    }
    await showMore("replaceChildren");
    return total;
  }

  async function search() {
    const words = input.value.trim();
    if (words === latest) return;
    latest = words;
    history.replaceState(history.state, "", words ? `?${new URLSearchParams({ q: words })}` : location.pathname);
    status.textContent = words && "Searching…";
    try {
      if (words) index ??= openIndex();
      const sections = ["story", "photo"].map((kind) => document.querySelector(`[data-results=${kind}]`));
      const [stories, photos] = await Promise.all(sections.map((section) => fill(section, words)));
      if (words !== latest || !words) return;
      const found = `${counted(stories, "story", "stories")} and ${counted(photos, "photo")}`;
      status.textContent = stories + photos ? found : `Nothing was found for “${words}”.`;
    } catch {
      index = latest = undefined;
      status.textContent = FROM_DISK ? "Search needs a web server." : "The search index could not be loaded.";
    }
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  search();
});
