// Saves stories by their ids, and lists them on the Following page as they now are.

const savedStories = new StoredMap("saved stories", 500); // each story's headline, by its id

function storyUrl(id) {
  return new URL(`story/${Number(id)}.html`, ROOT);
}

function toggleSaved(story, button) {
  savedStories.load();
  const saved = idsOf(story).filter((id) => savedStories.toMap().has(id));
  const headline = story.querySelector("[data-headline]").textContent.trim().slice(0, 220);
  if (saved.length) for (const id of saved) savedStories.put(id);
  else if (savedStories.size < savedStories.limit) savedStories.put(story.dataset.story, headline);
  else button.textContent = _("Too many are saved. Remove one first.");
}

enhance((part) => {
  const saved = savedStories.toMap();
  for (const story of part.querySelectorAll("article[data-story]")) {
    const line = story.querySelector(".meta");
    if (!line) continue;
    const button = ensureChild(line, "button", "save");
    const isSaved = idsOf(story).some((id) => saved.has(id));
    button.textContent = button.classList.toggle("pressed", isSaved) ? _("Saved") : _("Save");
    button.onclick = () => toggleSaved(story, button);
  }
});

/** Returns the card of a story's page, or of the story that it has been merged into. */
async function fetchCard(id) {
  let page = await fetchPage(storyUrl(id));
  const successor = page.querySelector("meta[http-equiv=refresh]")?.content.match(/(\d+)\.html$/)[1];
  if (successor) page = await fetchPage(storyUrl(successor));
  const card = page.querySelector("[data-result] .card");
  if (!card) throw new Error(`Story ${id} has no card.`);
  return card;
}

/** Stands for a story whose page cannot be read: it was removed, or the site is out of reach or on disk. */
function headlineCard(id, headline) {
  const heading = element("h3", { dir: "auto" }, element("a", { href: storyUrl(id) }, headline));
  const note = element("p", { className: "meta" }, _("Only its headline is at hand."));
  const card = element("article", { className: "card row" }, element("div", { className: "words" }, heading, note));
  [card.dataset.story, heading.dataset.headline] = [id, ""];
  return card;
}

function unlinkIfGone(card, error) {
  if (error.cause === 404) card.querySelector("a").removeAttribute("href");
  return card;
}

/** The stories that the list has had. One that is no longer saved stays, so that a slip can be undone. */
const listedStories = new Set();

async function listSaved(list, id, headline) {
  listedStories.add(id);
  const inEdition = [...summariesByCard.keys()].find((card) => card.dataset.story === id);
  const first = inEdition?.cloneNode(true) ?? headlineCard(id, headline);
  list.prepend(first);
  const card = inEdition ? first : await fetchCard(id).catch((error) => unlinkIfGone(first, error));
  const current = card.dataset.story;
  if (current !== id && listedStories.has(current)) first.remove();
  else if (card !== first) first.replaceWith(card);
  if (current === id) return;
  listedStories.add(current);
  savedStories.put(current, headline);
  savedStories.put(id);
}

keepUpdated("#saved", async (section) => {
  const list = section.querySelector(".stories");
  const added = [...savedStories.toMap()].filter(([id]) => !listedStories.has(id));
  const listings = added.map(([id, headline]) => listSaved(list, id, headline));
  section.querySelector(".empty").hidden = list.children.length > 0;
  await Promise.all(listings);
  if (added.length) enhanceAgain(list);
  const [notice, { length }] = [section.querySelector(".notice"), list.querySelectorAll(":scope > [hidden]")];
  notice.hidden = !length;
  notice.textContent = ngettext("%(num)s saved story is hidden or muted.", "%(num)s saved stories are hidden or muted.", length);
});
