// Lets a reader tick photos in any grid. The selection stays in the browser, and all its tabs share it.

const SELECTION = `newsblaster selection ${ROOT.pathname}`;
const MAX_SELECTED = 500;

/** Returns the selected photos by id, in the order in which they were ticked. */
function storedSelection() {
  try {
    return new Map(JSON.parse(localStorage.getItem(SELECTION)).map((entry) => [entry.id, entry]));
  } catch {
    return new Map();
  }
}

function changeSelection(change) {
  const selection = storedSelection();
  change(selection);
  let problem = "";
  try {
    if (selection.size <= MAX_SELECTED) localStorage.setItem(SELECTION, JSON.stringify([...selection.values()]));
    else problem = _("A selection holds at most %(limit)s photos.", { limit: MAX_SELECTED });
  } catch {
    problem = _("This browser does not let the site keep a selection.");
  }
  window.dispatchEvent(new CustomEvent("photoselection", { detail: problem }));
}

/** Calls `update` with a problem or "" whenever the selection may have changed, in this tab or another. */
function onSelectionChange(update) {
  window.addEventListener("photoselection", ({ detail }) => update(detail));
  window.addEventListener("storage", ({ key }) => (key === SELECTION || key === null) && update(""));
  window.addEventListener("pageshow", ({ persisted }) => persisted && update(""));
}

/** Returns what a tile says of its photo. The photo's page has the whole caption, and the day of this use. */
function entryOf(tile) {
  const [image, link] = [tile.querySelector("img"), tile.querySelector("figcaption a")];
  const names = link.textContent.split(" · ");
  return {
    id: photoIdOf(tile),
    date: tile.dataset.date,
    caption: "uncaptioned" in image.dataset ? "" : image.alt,
    language: image.lang,
    outlet: names.pop(),
    credit: names.join(" · "),
    url: link.href,
    slug: tile.dataset.outlets,
  };
}

function useIn(page, url) {
  return [...page.querySelectorAll("[data-use]")].find((use) => use.querySelector("a[rel=noreferrer]")?.href === url);
}

/** Returns what a photo's page says of its use in the article at `url`, if it lists that use. */
function useOn(page, url) {
  const use = useIn(page, url);
  if (!use) return {};
  const caption = use.querySelector("[data-quote]")?.textContent ?? "";
  return { caption, ...JSON.parse(use.dataset.use) };
}

function tickBoxFor(tile, ...text) {
  const id = photoIdOf(tile);
  const box = element("input", { type: "checkbox", value: id, ariaLabel: _("Select this photo") });
  box.addEventListener("change", () => {
    changeSelection((selection) => (box.checked ? selection.set(id, entryOf(tile)) : selection.delete(id)));
  });
  return element("label", { className: text.length ? "tick worded" : "tick" }, box, ...text);
}

function showTicks(part) {
  const selection = storedSelection();
  for (const box of part.querySelectorAll(".tick input")) box.checked = selection.has(box.value);
}

enhance((part) => {
  for (const link of part.querySelectorAll(".tile:not(:has(.tick)) > a")) link.after(tickBoxFor(link.parentElement));
  const caption = part.querySelector(".photo .plate figcaption:not(:has(.tick))");
  if (caption) {
    const result = document.importNode(document.querySelector("template[data-result]").content, true);
    applyHiding(result);
    caption.append(tickBoxFor(result.firstElementChild, _("Select this photo")));
  }
  showTicks(part);
});

whenPresent("main:not(:has(.contact-sheet))", (main) => {
  const summary = element("span", { role: "status" });
  const link = element("a", { href: new URL("photos/selection.html", ROOT) }, _("Print or download"));
  const bar = element("p", { className: "selection-bar" }, summary, link);
  function update(problem) {
    const { size } = storedSelection();
    summary.textContent = problem || ngettext("%(num)s photo selected", "%(num)s photos selected", size);
    link.hidden = !size;
    bar.hidden = !(size || problem) || !main.querySelector(".grid, .photo");
    showTicks(document);
  }
  main.append(bar);
  onSelectionChange(update);
  update("");
});
