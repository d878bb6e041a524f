// Closes the gaps that hidden stories and photos leave.

const CARD_SIZES = ["lead", "feature", "brief", "row"];
const publishedOrder = new WeakMap();

function isShown(node) {
  return !node.hasAttribute("hidden");
}

/** Returns a list's cards as they were published, wherever they have been moved since. */
function cardsOf(list) {
  if (!publishedOrder.has(list)) publishedOrder.set(list, [...list.querySelectorAll(".card")]);
  return publishedOrder.get(list);
}

/** Puts cards into a list, with the hidden ones last, since the style sheet goes by position. */
function placeCards(list, cards, sizeAt) {
  const ordered = [...cards.filter(isShown), ...cards.filter((card) => !isShown(card))];
  // Moving a card takes the focus from it.
  if (ordered.some((card, position) => list.children[position] !== card)) list.prepend(...ordered);
  ordered.filter(isShown).forEach((card, position) => {
    const size = sizeAt(position);
    for (const other of CARD_SIZES) card.classList.toggle(other, other === size);
    card.querySelector("h3")?.setAttribute("aria-level", size === "lead" ? 2 : 3);
    const link = card.querySelector("figure [data-large]");
    if (link && ["lead", "feature"].includes(size)) link.firstElementChild.src = link.dataset.large;
  });
}

/** The first story that is left leads, even if it comes from a section's block. Sizes are as in front.html. */
function closeUpFrontPage(top) {
  const [rail, blocks] = [top.querySelector(".rail"), [...document.querySelectorAll(".block")]];
  const lead = [top, ...blocks].flatMap(cardsOf).find(isShown) ?? cardsOf(top)[0];
  const others = (list) => cardsOf(list).filter((card) => card !== lead);
  if (rail) {
    placeCards(rail, others(top), () => "brief");
    rail.hidden = !others(top).some(isShown);
  }
  for (const block of blocks) {
    const { length } = others(block).filter(isShown);
    block.className = `block of-${length}`;
    placeCards(block, others(block), (position) => (length === 3 || (length === 4 && !position) ? "feature" : "row"));
    block.parentElement.hidden = !length;
  }
  placeCards(top, [lead], () => "lead");
}

/** Lets the bars of a chart sink into the room of those that are hidden. */
function closeUpChart(chart) {
  const tops = new Map();
  for (const bar of [...chart.querySelectorAll("rect")].filter(isShown)) {
    const x = bar.getAttribute("x");
    tops.set(x, (tops.get(x) ?? chart.viewBox.baseVal.height) - bar.getAttribute("height"));
    bar.setAttribute("y", tops.get(x));
  }
}

function closeUp() {
  document.querySelectorAll("section.top").forEach(closeUpFrontPage);
  document.querySelectorAll("svg.stacks").forEach(closeUpChart);
  for (const list of document.querySelectorAll("[data-first-size]")) {
    placeCards(list, cardsOf(list), (position) => (position ? "row" : list.dataset.firstSize));
  }
  for (const group of document.querySelectorAll("[data-collapses]")) {
    const items = [...group.querySelectorAll("[data-outlets], [data-subjects]")];
    const outermost = items.filter((item) => !items.includes(item.parentElement.closest("[data-outlets], [data-subjects]")));
    group.hidden = items.length > 0 && !outermost.some(isShown);
  }
}
