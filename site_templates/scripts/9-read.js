// Marks the stories that a reader has opened. A mark is for one revision, so it lapses when the story develops.

const readStories = new StoredMap("read stories", 3000); // each story's revision, by its id

whenPresent("article.story[data-story]", ({ dataset }) => readStories.put(dataset.story, dataset.revision));

/** Returns a story's id, and those of the stories that were merged into it. */
function idsOf({ dataset: { story, absorbed } }) {
  return [story, ...(absorbed?.split(" ") ?? [])];
}

/** Shows a word at the start of a card's last line, or with no text, removes it. */
function markCard(card, className, text) {
  card.querySelector(`.${className}`)?.remove();
  if (text) card.querySelector(".meta")?.prepend(element("span", { className }, text));
}

enhance((part) => {
  const revisions = readStories.toMap();
  for (const card of part.querySelectorAll(".card[data-story]")) {
    const wasOpened = idsOf(card).some((id) => revisions.has(id));
    const isRead = card.classList.toggle("read", Number(revisions.get(card.dataset.story)) >= Number(card.dataset.revision));
    markCard(card, "read-mark", wasOpened && (isRead ? pgettext("story", "Read") : _("Developed since you read it")));
  }
});
