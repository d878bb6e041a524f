// Searches the index that a static copy carries.

const RESULT_BATCH_SIZE = 12; // as the server's
const WORD_END = "ǂ"; // site/search.py says why

/** Returns a source of results over a list: its `total`, and the `next` batch from a position. */
function listSource(items, toResult) {
  const next = (start) => Promise.all(items.slice(start, start + RESULT_BATCH_SIZE).map((item) => toResult(item)));
  return { total: items.length, next };
}

class StaticSearch {
  async findWords(kind, words) {
    try {
      const pagefind = await (this.index ??= this.open());
      const filters = hiddenOutlets.size ? { kind, outlet: { any: await this.shownOutlets(pagefind) } } : { kind };
      if (filters.outlet?.any.length === 0) return listSource([]);
      const findPhrase = async (phrase) => (await pagefind.search(this.toQuery(phrase), { filters })).results;
      const findAll = async (phrases) => this.intersect(await Promise.all(phrases.map(findPhrase)));
      const findAny = async (term) => (await Promise.all(term.map(findAll))).flat();
      const found = this.intersect(await Promise.all(parseTerms(words).map(findAny)));
      const source = listSource(found, async ({ data }) => ({ page: (await data()).raw_url.slice(1) }));
      return { ...source, hasHiddenOutletsWords: hiddenOutlets.size > 0 };
    } catch {
      this.index = undefined;
      throw new SearchError(FROM_DISK ? _("Search needs a web server.") : _("The search index could not be loaded."));
    }
  }

  async shownOutlets(pagefind) {
    return Object.keys((await pagefind.filters()).outlet).filter((slug) => !isOutletHidden(slug));
  }

  async open() {
    const [newest, ...older] = await (await fetchFile("search/shards.json")).json();
    const folder = (shard) => new URL(`search/${shard}/`, ROOT).pathname;
    const pagefind = await import(`${folder(newest)}pagefind.js`);
    await pagefind.options({ basePath: folder(newest) });
    await Promise.all(older.map((shard) => pagefind.mergeIndex(folder(shard))));
    return pagefind;
  }

  toQuery({ words, isPrefix }) {
    const tokens = words.join(`${WORD_END} `).normalize("NFD").replace(/\p{M}/gu, (mark) => mark.codePointAt(0));
    return words.length > 1 ? `"${tokens}${WORD_END}"` : tokens + (isPrefix ? "" : WORD_END);
  }

  /** Returns the results that are in every list, best first. Pagefind itself would skip a word that it lacks. */
  intersect(lists) {
    const [first = new Map(), ...others] = lists.map((list) => new Map(list.map((result) => [result.id, result])));
    return [...first.values()]
      .filter(({ id }) => others.every((other) => other.has(id)))
      .map((result) => ({ ...result, score: others.reduce((sum, other) => sum + other.get(result.id).score, result.score) }))
      .sort((one, other) => other.score - one.score);
  }
}
