// Says which stories of the front page are new, or have developed, since the reader's last visit.

const VISIT_GAP_MS = 30 * 60_000;

/** Records this view of the front page, and returns the last view of the visit before, which a reload keeps. */
function recordVisit(stories) {
  const now = { time: Date.now(), edition: document.documentElement.dataset.edition, stories };
  const { latest = now, previous } = readStored("visits") ?? {};
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const isNewVisit = latest.edition !== now.edition || (!isReload && now.time - latest.time > VISIT_GAP_MS);
  const visit = isNewVisit ? latest : (previous ?? { ...now, isFirst: true });
  writeStored("visits", { latest: now, previous: visit });
  return visit;
}

let lastVisit;

keepUpdated("#since-last-visit", (line) => {
  // An offline copy may be older than what the reader last saw.
  if (document.querySelector(".notice.offline")) return;
  lastVisit ??= recordVisit(line.dataset.stories);
  const seen = new Map(lastVisit.stories.split(" ").map((story) => story.split(":")));
  let [added, developed] = [0, 0];
  for (const card of document.querySelectorAll("main .card[data-story]:not([hidden])")) {
    const isNew = !seen.has(card.dataset.story);
    const hasDeveloped = Number(seen.get(card.dataset.story)) < Number(card.dataset.revision);
    added += isNew;
    developed += hasDeveloped;
    const mark = isNew ? _("New to you") : hasDeveloped && pgettext("story", "Developed");
    markCard(card, "visit-mark", !card.querySelector(".read-mark") && mark);
  }
  const counts = [
    added && ngettext("%(num)s new story", "%(num)s new stories", added),
    developed && ngettext("%(num)s story has developed", "%(num)s stories have developed", developed),
  ].filter(Boolean);
  const values = { age: formatAge(lastVisit.time), counts: counts.join(", ") };
  line.hidden = Boolean(lastVisit.isFirst) && !counts.length;
  line.textContent = counts.length
    ? _("On this page since your last visit, %(age)s: %(counts)s.", values)
    : _("Nothing on this page is new since your last visit, %(age)s.", values);
});
