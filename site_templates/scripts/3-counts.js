// Makes counts leave out what is hidden. The style sheet withdraws a `.total` that has not been recounted.

const CHILD_ELEMENTS = "\0"; // stands in a message where the element's link goes

const countedReports = (slugs) => ngettext("%(num)s report", "%(num)s reports", slugs.length);
const countedStories = (stories) => ngettext("%(num)s story", "%(num)s stories", stories.length);

function fromOutlets(what, slugs) {
  return ngettext("%(what)s from %(num)s outlet", "%(what)s from %(num)s outlets", new Set(slugs).size, { what });
}

function shownOutlets(slugs) {
  return slugs.split(" ").filter((slug) => !isOutletHidden(slug));
}

/** The wording of each kind of data-count, given the things that are left. */
const COUNTS = {
  outlets: ({ length }) => ngettext("%(num)s outlet", "%(num)s outlets", length),
  reports: countedReports,
  "reports and outlets": (slugs) => fromOutlets(countedReports(slugs), slugs),
  "more reports": ({ length }) => ngettext("%(num)s more report", "%(num)s more reports", length),
  "more outlets": ({ length }) => ngettext("and %(num)s more outlet", "and %(num)s more outlets", length),
  "reports of a day": ({ length }) =>
    ngettext("%(num)s report, from %(outlet)s", "%(num)s reports, the first from %(outlet)s", length, { outlet: CHILD_ELEMENTS }),
  stories: countedStories,
  "unsure stories": ({ length }) =>
    ngettext("%(num)s story whose section is not sure", "%(num)s stories whose section is not sure", length),
  "stories and outlets": (stories) =>
    fromOutlets(countedStories(stories), stories.flatMap((story) => shownOutlets(story.dataset.outlets))),
  "stories of a name": ({ length }) => ngettext("Named in %(num)s story", "Named in %(num)s stories", length),
  "photos of a keyword": ({ length }) =>
    ngettext("%(num)s photo with this keyword", "%(num)s photos with this keyword, the surest first", length),
};

function showCount(node, things) {
  const [before, after = ""] = COUNTS[node.dataset.count](things).split(CHILD_ELEMENTS);
  node.replaceChildren(before, ...node.children, after);
  node.classList.add("recounted");
}

const headlinePages = new Map();

/** Returns the stories of an edition that are left. A card on this page decides for its own story. */
async function storiesLeft(address) {
  if (!headlinePages.has(address)) headlinePages.set(address, fetchPage(new URL(address, location.href)));
  const page = await headlinePages.get(address);
  applyHiding(page);
  const cards = new Map([...document.querySelectorAll(".card")].map((card) => [card.dataset.story, card]));
  return [...page.querySelectorAll("[data-story]")].filter((story) => isShown(cards.get(story.dataset.story) ?? story));
}

/** Recounts an edition or one of its sections. In the list of editions, it also names the story that leads. */
async function recountEdition(node) {
  const { headlines, section } = node.dataset;
  const stories = (await storiesLeft(headlines)).filter((story) => !section || story.dataset.section === section);
  showCount(node, stories);
  const [lead, first] = [node.closest(".editions a")?.querySelector("b"), stories[0]?.querySelector("[data-headline]")];
  if (lead) Object.assign(lead, { textContent: first?.textContent ?? "", lang: first?.lang ?? "", dir: "auto" });
  lead?.classList.add("recounted");
}

// The list of editions is long, so an edition's headlines are fetched only as it comes into view.
const editionsInView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) recountEdition(target).catch(console.warn);
  },
  { rootMargin: "100%" },
);

let hasHiddenAnything = false;

function recount() {
  if (!(hasHiddenAnything ||= hidingKey() !== "")) return;
  editionsInView.disconnect();
  for (const node of document.querySelectorAll("[data-count]")) {
    const { headlines, tally, total, items } = node.dataset;
    if (headlines) {
      if (node.closest(".editions")) editionsInView.observe(node);
      else recountEdition(node).catch(console.warn);
    } else if (total) {
      const listed = [...document.querySelectorAll(items)];
      if (listed.length === Number(total)) showCount(node, listed.filter(isShown));
    } else {
      showCount(node, shownOutlets(tally ?? node.closest("[data-story], .timeline li").dataset.outlets));
    }
  }
}
