// Shows search results. Each is the card or tile that its own page holds, with the passage that matched.

const MAX_EXCERPT_LENGTH = 200;
const TILE_LEAD_IN = 24; // characters before the first match, since a tile has room for few

function quotedNodes(page) {
  return [...page.querySelectorAll("main [dir]")].filter((node) => !node.closest("[data-result], form, [hidden]"));
}

/** Returns the passage of a page that has the most terms. */
function excerptFromPage(page, terms) {
  const passages = quotedNodes(page).map((node) => {
    const source = node.querySelector("a.source");
    source?.remove();
    const excerpt = node.textContent.trim();
    const found = findOccurrences(excerpt, terms);
    const highlights = found.map(({ start, end }) => [start, end]);
    const count = new Set(found.map(({ term }) => term)).size;
    const field = node.matches("h1") ? "title" : "text";
    const cited = { outlet: source?.textContent, slug: node.closest("[data-outlets]")?.dataset.outlets, url: source?.getAttribute("href") };
    return { excerpt, highlights, count, field, language: node.lang, ...cited };
  });
  return passages.reduce((best, passage) => (passage.count > best.count ? passage : best), { count: 0 });
}

/** The server counts characters, where a string counts halves of some. */
function withStringOffsets(result) {
  const offset = (count) => [...result.excerpt].slice(0, count).join("").length;
  return { ...result, highlights: result.highlights.map((bounds) => bounds.map(offset)) };
}

function markedText({ excerpt, highlights, language }, leadIn) {
  const [first] = highlights[0];
  const start = first > leadIn ? excerpt.slice(0, first).indexOf(" ", first - leadIn) + 1 || first - leadIn : 0;
  const stop = Math.max(start + MAX_EXCERPT_LENGTH, highlights[0][1]);
  const text = element("span", { dir: "auto", lang: language ?? "" }, start ? "…" : "");
  let position = start;
  for (const [from, to] of highlights) {
    if (from < position || to > stop) continue;
    text.append(excerpt.slice(position, from), element("mark", {}, excerpt.slice(from, to)));
    position = to;
  }
  text.append(excerpt.slice(position, stop), stop < excerpt.length ? "…" : "");
  return text;
}

function explainOnCard(card, match) {
  const headline = card.querySelector("h2 a, h3 a");
  if (match.excerpt && match.excerpt === headline?.textContent && match.excerpt.length <= MAX_EXCERPT_LENGTH) {
    headline.replaceChildren(...markedText(match, Infinity).childNodes);
    return;
  }
  const text = match.excerpt ? markedText(match, MAX_EXCERPT_LENGTH / 2) : element("em", {}, _("The words are in this outlet’s report:"));
  const excerpt = element("p", { className: "excerpt" }, text);
  if (match.slug) excerpt.dataset.outlets = match.slug;
  if (/^https?:/i.test(match.url)) {
    excerpt.append(" ", element("a", { href: match.url, rel: "noreferrer", className: "source", dir: "auto" }, match.outlet));
  }
  card.querySelector(".words > p:not([class])")?.remove();
  headline?.parentElement.after(excerpt);
}

/** A photo's page credits its first use, but the server names the use that matched. */
function explainOnTile(tile, match) {
  const figcaption = tile.querySelector("figcaption");
  if (match.excerpt) figcaption.before(element("p", { className: "excerpt" }, markedText(match, TILE_LEAD_IN)));
  if (match.credit === undefined) return;
  const textContent = [...new Set([match.credit, match.outlet])].filter(Boolean).join(" · ");
  Object.assign(figcaption.querySelector("a"), { href: match.url, textContent });
  if (match.caption) Object.assign(tile.querySelector("img"), { alt: match.caption, lang: match.language });
  tile.dataset.outlets = match.slug;
  tile.querySelector("template")?.remove();
}

/** Counts the terms that a page shows in what it quotes of its own story or photo. */
function countShownTerms(page, terms) {
  const passages = quotedNodes(page).filter((node) => !node.closest(".grid, .related, .on-file, .headlines"));
  return new Set(passages.flatMap((node) => findOccurrences(node.textContent, terms).map(({ term }) => term))).size;
}

/** The result is hidden if the reader hides its item, or if a term is only in words that they hide. */
async function buildResult(result, terms, source) {
  const page = await fetchPage(result.page);
  const published = source.hasHiddenOutletsWords && countShownTerms(page, terms);
  applyHiding(page);
  const node = page.querySelector("[data-result] > *");
  if (published && countShownTerms(page, terms) < published) node.hidden = true;
  if (node.hidden) return node;
  const match = result.field ? withStringOffsets(result) : excerptFromPage(page, terms);
  if (match.field) (node.matches(".tile") ? explainOnTile : explainOnCard)(node, match);
  return node;
}

/**
 * Fills a section with a source's first batch, and lets its button fetch more while `isCurrent` holds. A source
 * may find what the reader has hidden or muted, so this keeps its `shown` count, and whether that `isExact`.
 */
async function fillSection(section, source, terms, isCurrent, onCount = () => {}) {
  const [list, more] = [section.querySelector(".grid, .stories"), section.querySelector(".more")];
  let position = 0;
  let loading;
  source.shown = source.total;

  async function load() {
    const outcomes = await Promise.allSettled((await source.next(position)).map((result) => buildResult(result, terms, source)));
    if (!isCurrent()) return;
    const found = outcomes.map(({ value }) => value).filter(Boolean);
    const shown = found.filter(isShown);
    list[position ? "append" : "replaceChildren"](...shown);
    position += RESULT_BATCH_SIZE;
    source.shown -= found.length - shown.length;
    source.isExact = position >= source.total || !(mutedSubjects.size || hiddenLanguages.size || source.hasHiddenOutletsWords);
    enhanceAgain(list);
    section.hidden = !source.shown;
    more.hidden = position >= source.total;
    more.onclick = showMore;
    loadMoreByGrid.set(list, showMore);
    if (found.length && !shown.length && !more.hidden) await load();
  }

  function showMore() {
    if (position >= source.total) return;
    return (loading ??= load().then(() => isCurrent() && onCount(), () => {}).finally(() => (loading = undefined)));
  }
  await load();
}
