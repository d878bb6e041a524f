// Fills the Following page with the edition's stories on the subjects that the reader follows.

let summariesByCard;

/** Returns the cards of the whole edition, which the page has in a template, each before its story's summary. */
function getEditionCards() {
  const { content } = document.querySelector("#edition");
  summariesByCard ??= new Map([...content.querySelectorAll(".card")].map((card) => [card, card.nextElementSibling]));
  return [...summariesByCard.keys()];
}

function findCards(subject) {
  return new Set(getEditionCards().filter((card) => [card, summariesByCard.get(card)].some((node) => matchesSubject(node, subject))));
}

function showCards(list, cards) {
  // Moving a card would take the focus from its button.
  if (cards.length === list.children.length && cards.every((card, index) => card === list.children[index])) return;
  list.replaceChildren(...cards);
  enhanceAgain(list);
}

keepUpdated("#followed", (section) => {
  const subjects = [...followedSubjects];
  const matches = subjects.map(findCards);
  const cards = getEditionCards().filter((card) => matches.some((found) => found.has(card)));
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
