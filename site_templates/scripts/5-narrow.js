// Narrows a grid by the choices in the page's address. Each choice is a listing with pages of its own, so this
// reads the shortest of those listings, and keeps the tiles that are in all the others too.

const TILE_BATCH_SIZE = 60;
const PAGE_BATCH_SIZE = 4;

async function pagesOf(listing, from, to) {
  const folder = listing === "all-photos" ? "photos" : `photos/${listing}`;
  const pages = await (await fetchFile(`${folder}/pages.json`)).json();
  return pages.filter((page) => page.to >= from && page.from <= to).map(({ page }) => page);
}

/** Returns a function that finds the next tiles, and says whether those were the last. */
async function startNarrowing(listing, choices) {
  const { "from-date": from = "", "to-date": to = "~", ...facets } = Object.fromEntries(choices);
  const listings = [listing, ...Object.entries(facets).map((facet) => facet.join("/"))];
  const candidates = await Promise.all(listings.map((each) => pagesOf(each, from, to)));
  const [unread] = candidates.sort((a, b) => a.length - b.length);
  const matches = ({ dataset }) =>
    dataset.date >= from && dataset.date <= to && listings.every((l) => dataset.listings.split(" ").includes(l));

  return async () => {
    const tiles = [];
    while (unread.length && tiles.length < TILE_BATCH_SIZE) {
      const pages = await Promise.all(unread.splice(0, PAGE_BATCH_SIZE).map(fetchPage));
      tiles.push(...pages.flatMap((page) => [...page.querySelectorAll("#photos .tile")].filter(matches)));
    }
    return { tiles, done: !unread.length };
  };
}

whenPresent("form.narrow", (form) => {
  const grid = document.querySelector("#photos");
  const [status, clear] = ["[role=status]", "[type=reset]"].map((selector) => form.querySelector(selector));
  const older = document.querySelector(".pager [rel=next]");
  const more = element("button", { className: "button more", hidden: true }, "More photos");
  const unnarrowed = [...grid.children];
  const controls = [...form.elements].filter((control) => control.name);
  let latest;

  function append(tiles) {
    grid.append(...tiles);
    enhanceAgain(grid);
  }

  async function appendOlder() {
    if (!older?.isConnected) return;
    const page = await fetchPage(older.href);
    const [tiles, next] = [page.querySelectorAll("#photos .tile"), page.querySelector(".pager [rel=next]")];
    unnarrowed.push(...tiles);
    append(tiles);
    if (next) older.href = next.href;
    else older.remove();
  }

  async function narrow(choices) {
    status.textContent = "Looking…";
    const findMore = await startNarrowing(form.dataset.listing, choices);
    async function showMore(show) {
      more.hidden = true;
      const { tiles, done } = await findMore();
      if (latest !== choices) return;
      show(tiles);
      more.hidden = done;
      status.textContent = `${done ? "" : "The latest "}${counted(grid.children.length, "photo")}`;
    }
    await showMore((tiles) => {
      grid.replaceChildren();
      append(tiles);
      loadMoreByGrid.set(grid, () => more.hidden || showMore(append));
    });
  }

  async function choose() {
    const choices = (latest = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
    history.replaceState(history.state, "", choices.size ? `?${choices}` : location.pathname);
    for (const tab of document.querySelectorAll(".tabs a")) tab.search = choices;
    document.body.classList.toggle("narrowed", choices.size > 0);
    clear.hidden = !choices.size;
    more.hidden = true;
    status.textContent = "";
    if (!choices.size) {
      grid.replaceChildren(...unnarrowed);
      loadMoreByGrid.set(grid, appendOlder);
    } else {
      await narrow(choices).catch(() => {
        status.textContent = FROM_DISK ? "Narrowing needs a web server." : "The photos could not be loaded.";
      });
    }
  }

  const given = new URLSearchParams(location.search);
  for (const control of controls) control.value = given.get(control.name) ?? "";
  grid.after(more);
  more.addEventListener("click", () => loadMoreByGrid.get(grid)());
  form.addEventListener("change", choose);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    controls[0].focus();
    setTimeout(choose); // the controls are reset after this event
  });
  choose();
});
