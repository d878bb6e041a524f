// Fills the Following page with the edition's stories on the subjects that the reader follows.

/** The edition's cards that have been loaded, in its order, each with its story's summary. */
const summariesByCard = new Map();
/** The cards on each subject, which are kept because matching a large edition is too slow for every click. */
const cardsBySubject = new Map();
let isEditionRequested = false;

function addCards(part) {
  for (const card of part.querySelectorAll(".card")) summariesByCard.set(card, card.nextElementSibling);
  cardsBySubject.clear();
}

whenPresent("template#edition", ({ content }) => addCards(content));

/** Loads the cards that the page does not have itself. A part is of no use if it is of another edition. */
async function loadRestOfEdition(notice) {
  isEditionRequested = true;
  const paths = document.querySelector("template#edition").dataset.parts.match(/\S+/g) ?? [];
  for (const part of await Promise.all(paths.map((path) => fetchPage(path).catch(() => null)))) {
    if (part?.documentElement.dataset.closed === document.documentElement.dataset.closed) addCards(part);
    else notice.hidden = false;
  }
  enhanceAgain(document);
}

function findCards(subject) {
  if (!cardsBySubject.has(subject)) {
    const found = [...summariesByCard].filter((nodes) => nodes.some((node) => matchesSubject(node, subject)));
    cardsBySubject.set(subject, new Set(found.map(([card]) => card)));
  }
  return cardsBySubject.get(subject);
}

function showCards(list, cards) {
  // Moving a card would take the focus from its button.
  if (cards.length === list.children.length && cards.every((card, index) => card === list.children[index])) return;
  list.replaceChildren(...cards);
  enhanceAgain(list);
}

keepUpdated("#followed", (section) => {
  const subjects = [...followedSubjects];
  if (subjects.length && !isEditionRequested) loadRestOfEdition(section.querySelector(".notice"));
  const matches = subjects.map(findCards);
  const cards = [...summariesByCard.keys()].filter((card) => matches.some((found) => found.has(card)));
  showCards(section.querySelector(".stories"), cards);
  const countShown = (found) => [...found].filter((card) => !card.hidden).length;
  const counts = subjects.map((subject, index) => {
    const count = element("span", { className: "meta" }, countShown(matches[index]).toLocaleString(LANGUAGE));
    return element("li", { className: "pill" }, element("bdi", {}, nameOf(subject)), " ", count);
  });
  section.querySelector(".subject-counts").replaceChildren(...counts);
  const empty = section.querySelector(".empty");
  empty.hidden = countShown(cards) > 0;
  empty.textContent = subjects.length
    ? _("This edition has nothing on what you follow.")
    : _("You follow nothing yet. Press Follow beside a person, a place, an outlet or a search, or type a word in Settings.");
});
