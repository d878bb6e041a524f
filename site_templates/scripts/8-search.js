// The search page. What has the words comes first, and does not wait for the photos that only resemble them.

const TYPING_PAUSE_MS = 250;

function describeTotals(stories, photos) {
  const counts = {
    stories: ngettext("%(num)s story", "%(num)s stories", stories.shown),
    photos: ngettext("%(num)s photo", "%(num)s photos", photos.shown),
  };
  const totals = _("%(stories)s and %(photos)s", counts);
  return stories.isExact && photos.isExact ? totals : _("At most %(totals)s", { totals });
}

whenPresent("form.search", (form) => {
  const input = form.elements.q;
  const status = document.querySelector("#found");
  const server = new ServerSearch(document.querySelector(".finder"), () => search(true));
  const staticSearch = new StaticSearch();
  const sections = Object.fromEntries(["story", "photo"].map((kind) => [kind, document.querySelector(`[data-results=${kind}]`)]));
  const resembling = sections.photo.cloneNode(true);
  const caveat = element("p", { className: "meta" }, _("These photos do not have your words. A model chose them by their looks and captions, and may be wrong."));
  resembling.classList.add("resembling");
  resembling.querySelector(".grid").before(caveat);
  sections.story.after(resembling);
  let latest, timer;

  /** Shows the stories and the photos that have the words, and returns the status text. */
  async function showMatches(searcher, words, isCurrent) {
    const sources = {};
    const showTotals = () => (status.textContent = describeTotals(sources.story, sources.photo));
    const show = async (kind) => {
      sources[kind] = words ? await searcher.findWords(kind, words) : listSource([]);
      await fillSection(sections[kind], sources[kind], parseTerms(words), isCurrent, showTotals);
    };
    try {
      await Promise.all([show("story"), show("photo")]);
      if (sources.story.shown || sources.photo.shown) return describeTotals(sources.story, sources.photo);
      return words && _("Nothing was found for “%(words)s”.", { words });
    } catch (error) {
      if (!(error instanceof ServerUnreachable)) throw error;
      return `${await showMatches(staticSearch, words, isCurrent)} (${error.message})`;
    }
  }

  async function showResembling(words, isCurrent) {
    const source = await server.findResembling(words);
    if (!isCurrent()) return;
    caveat.hidden = !words;
    resembling.querySelector("h2").textContent = words ? _("Photos that may resemble it") : _("Similar photos");
    await fillSection(resembling, source, [], isCurrent);
    if (!server.example || !isCurrent()) return;
    if (source.isGuess && source.total) status.textContent = _("No photo fits well; these come closest.");
    else status.textContent = ngettext("%(num)s photo", "%(num)s photos", source.shown);
  }

  async function search(again = false) {
    if (server.example) input.value = "";
    const words = input.value.trim();
    if (words === latest?.words && !again) return;
    const request = (latest = { words });
    const isCurrent = () => request === latest;
    const query = `${server.parameters(words)}`;
    history.replaceState(history.state, "", (query ? `?${query}` : location.pathname) + location.hash);
    status.textContent = words || server.example ? _("Searching…") : "";
    resembling.hidden = true;
    let outcome;
    try {
      outcome = await showMatches(server.isServed ? server : staticSearch, words, isCurrent);
      if (!isCurrent()) return;
      if (!server.example) status.textContent = outcome;
      if (!words || parseTerms(words).length) await showResembling(words, isCurrent);
    } catch (error) {
      if (!isCurrent() || (outcome && error instanceof ServerUnreachable)) return;
      latest = undefined;
      const reason = error instanceof SearchError ? error.message : _("The search index could not be loaded.");
      status.textContent = outcome ? `${outcome} (${reason})` : reason;
      if (!outcome) sections.story.hidden = sections.photo.hidden = true;
    }
  }

  input.addEventListener("input", () => {
    server.setExample();
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(true);
  });
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  search();
  let hiding = hidingKey();
  enhancers.push(() => {
    if (hiding === hidingKey()) return;
    hiding = hidingKey();
    search(true);
  });
});
