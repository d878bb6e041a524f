// Says which stories of the latest edition are new, or have developed, since the reader's last visit.

const VISIT_GAP_MS = 30 * 60_000;

/** Records this view of the front page, and keeps the last view of the visit before, which a reload does not change. */
function recordVisit(stories) {
  const now = { time: Date.now(), edition: document.documentElement.dataset.edition, stories };
  const { latest = now, previous } = readStored("visits") ?? {};
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const isNewVisit = latest.edition !== now.edition || (!isReload && now.time - latest.time > VISIT_GAP_MS);
  writeStored("visits", { latest: now, previous: isNewVisit ? latest : (previous ?? { ...now, isFirst: true }) });
}

/** Returns each story's revision by its id, from a text of "ID:REVISION" words. */
function parseRevisions(stories) {
  return new Map((stories.match(/\S+/g) ?? []).map((story) => story.split(":")));
}

function changeSince(visit, id, revision) {
  if (!visit.revisions.has(id)) return "new";
  return Number(visit.revisions.get(id)) < Number(revision) ? "developed" : undefined;
}

let lastVisit;

whenPresent("html[data-edition]", ({ dataset: { edition } }) => {
  // An offline copy may be older than what the reader last saw.
  if (document.querySelector(".notice.offline")) return;
  const line = document.querySelector("#since-last-visit");
  if (line) recordVisit(line.dataset.stories);
  const { latest, previous } = readStored("visits") ?? {};
  const visit = latest?.edition === edition ? previous : latest;
  lastVisit = visit && { ...visit, revisions: parseRevisions(visit.stories) };
});

enhance((part) => {
  if (!lastVisit) return;
  const marks = { new: _("New to you"), developed: pgettext("story", "Developed") };
  for (const card of part.querySelectorAll(".card[data-revision]:not(#saved *)")) {
    const change = changeSince(lastVisit, card.dataset.story, card.dataset.revision);
    markCard(card, "visit-mark", !card.querySelector(".read-mark") && marks[change]);
  }
});

/** Returns the revisions of the edition's stories that are not hidden, or of this page's if that cannot be known. */
async function revisionsLeft({ dataset: { stories, headlines } }) {
  if (!hidingKey()) return parseRevisions(stories);
  const left = await storiesLeft(headlines).catch(() => [...document.querySelectorAll(".card")].filter(isShown));
  return new Map(left.map(({ dataset }) => [dataset.story, dataset.revision]));
}

keepUpdated("#since-last-visit", async (line) => {
  if (!lastVisit) return;
  const changes = [...(await revisionsLeft(line))].map(([id, revision]) => changeSince(lastVisit, id, revision));
  const [added, developed] = ["new", "developed"].map((kind) => changes.filter((change) => change === kind).length);
  const counts = [
    added && ngettext("%(num)s new story", "%(num)s new stories", added),
    developed && ngettext("%(num)s story has developed", "%(num)s stories have developed", developed),
  ].filter(Boolean);
  const values = { age: formatAge(lastVisit.time), counts: counts.join(", ") };
  line.hidden = Boolean(lastVisit.isFirst) && !counts.length;
  line.textContent = counts.length
    ? _("Since your last visit, %(age)s: %(counts)s.", values)
    : _("Nothing is new since your last visit, %(age)s.", values);
});
