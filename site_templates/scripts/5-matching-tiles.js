// Finds the tiles that fit a reader's choices. Each choice is a listing with pages of its own, so this reads the
// shortest of those listings, and keeps the tiles that are in all the others too.

const MIN_MATCHES_AT_ONCE = 60;
const MAX_PAGES_AT_ONCE = 4;

/** Returns the first and the last day of a month's listing, or no days for any other listing. */
function daysOfListing(listing) {
  const month = listing.match(/^by-month\/(.+)/)?.[1];
  if (!month) return [];
  const length = new Date(month.slice(0, 4), month.slice(5), 0).getDate();
  return [`${month}-01`, `${month}-${length}`];
}

/** Returns those pages of a listing that hold a photo that may have run between two days. */
async function pagesBetween(listing, from, to) {
  const folder = listing === "all-photos" ? "photos" : `photos/${listing}`;
  const pages = await (await fetchFile(`${folder}/pages.json`)).json();
  return pages.filter(({ ran: [first, last] }) => last >= from && first <= to);
}

async function tilesOn({ page }) {
  return [...(await fetchPage(page)).querySelectorAll("#photos .tile")];
}

/** Returns a function that finds a tile's photo on `pages`, and reads each of them at most once. */
function tileFinder(pages) {
  return async (tile) => {
    const { date } = tile.dataset;
    const likely = pages.filter(({ from, to }) => from <= date && date <= to);
    const tiles = await Promise.all(likely.map((page) => (page.tiles ??= tilesOn(page))));
    return tiles.flat().find((other) => photoIdOf(other) === photoIdOf(tile));
  };
}

/** Returns a function that finds the next tiles, and says whether those were the last. */
async function startMatching(listing, choices) {
  const { "from-date": chosenFrom = "", "to-date": chosenTo = "~", ...facets } = Object.fromEntries(choices);
  const [ownFrom = "", ownTo = "~"] = daysOfListing(listing);
  const [from, to] = [[chosenFrom, ownFrom].sort()[1], [chosenTo, ownTo].sort()[0]];
  const listings = [listing, ...Object.entries(facets).map((facet) => facet.join("/"))];
  const candidates = await Promise.all(listings.map((each) => pagesBetween(each, from, to)));

  // Only the tiles of an outlet's own listing have that outlet's days, caption and credit.
  const outletPages = candidates[listings.findIndex((each) => each.startsWith("by-outlet/"))];
  const [shortest] = [outletPages, ...candidates].filter(Boolean).sort((a, b) => a.length - b.length);
  const asOutletRanIt = outletPages && outletPages !== shortest ? tileFinder(outletPages) : (tile) => tile;

  function matches(tile) {
    const marks = tile?.dataset.listings.split(" ") ?? [];
    const ranInRange = marks.some((mark) => mark >= `by-day/${from}` && mark <= `by-day/${to}`);
    return ranInRange && listings.every((each) => marks.includes(each));
  }

  const unread = [...shortest];
  return async () => {
    const tiles = [];
    let read = 0;
    for (; read < unread.length && tiles.length < MIN_MATCHES_AT_ONCE; read += MAX_PAGES_AT_ONCE) {
      const found = await Promise.all(unread.slice(read, read + MAX_PAGES_AT_ONCE).map(tilesOn));
      tiles.push(...(await Promise.all(found.flat().filter(matches).map(asOutletRanIt))).filter(matches));
    }
    unread.splice(0, read); // only now, so that a failed attempt can be repeated
    return { tiles, done: !unread.length };
  };
}
