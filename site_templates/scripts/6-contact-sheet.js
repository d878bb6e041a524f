// Shows the reader's selection as a contact sheet, and offers it as CSV.

const CSV_COLUMNS = ["id", "date", "caption", "credit", "outlet", "url", "page"];
// As in formats/spreadsheets.py: a spreadsheet that expects another separator also starts a cell after one.
const BEFORE_FORMULA = /^(?=\s*[-=+@])|(?<=[;\t\r\n])(?="*[-=+@])/g;

/** The byte order mark tells Excel that the file is UTF-8. */
function toCsv(records) {
  const cell = (text) => `"${text.replace(BEFORE_FORMULA, "'").replaceAll('"', '""')}"`;
  const rows = [CSV_COLUMNS, ...records.map((record) => CSV_COLUMNS.map((column) => record[column]))];
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

/**
 * Completes an entry from its photo's page, with another outlet's use if its own is hidden. If the page cannot be
 * read, what the tile said has to do. A photo that is hidden has no record.
 */
async function recordOf(entry) {
  const page = new URL(`photo/${entry.id}.html`, ROOT).href;
  const fetched = await fetchPage(page).catch(() => null);
  if (!fetched) return isOutletHidden(entry.slug) ? null : { ...entry, page, isMissing: !FROM_DISK };
  applyHiding(fetched);
  if (fetched.querySelector(".photo").hidden) return null;
  const isUseHidden = isOutletHidden(entry.slug) || useIn(fetched, entry.url)?.hidden;
  const shown = isUseHidden ? entryOf(fetched.querySelector("[data-result] .tile")) : entry;
  return { ...shown, page, ...useOn(fetched, shown.url) };
}

function sheetItem({ id, date, caption, language, credit, outlet, url, page, isMissing }) {
  const src = new URL(`pictures/${id.slice(1, 3)}/${id}-small.webp`, ROOT);
  const image = element("a", { href: page, ariaLabel: _("The photo's page") }, element("img", { src, alt: "" }));
  const missing = element("p", { className: "notice" }, _("This photo could not be loaded. It may have been removed."));
  const day = new Date(date).toLocaleDateString(LANGUAGE, { dateStyle: "medium", timeZone: "UTC" });
  const onclick = () => {
    changeSelection((selection) => selection.delete(id));
  };
  return element(
    "li",
    {},
    isMissing ? missing : image,
    element("p", { dir: "auto", lang: language }, caption),
    element("p", { className: "credit", dir: "auto" }, [...new Set([credit, outlet, day])].filter(Boolean).join(" · ")),
    element("a", { className: "address", href: url, rel: "noreferrer", dir: "ltr" }, url),
    element("button", { className: "button", onclick }, _("Remove")),
  );
}

whenPresent(".contact-sheet", (sheet) => {
  const [status, actions, empty] = [".page-head [role=status]", ".sheet-actions", ".empty"].map((selector) =>
    document.querySelector(selector),
  );
  const completed = new Map();
  let latest, records;

  function complete(entry) {
    const key = `${entry.id} ${entry.url} ${hidingKey()}`;
    if (!completed.has(key)) completed.set(key, recordOf(entry));
    return completed.get(key);
  }

  async function update(problem) {
    const selection = (latest = storedSelection());
    status.textContent = _("Looking…");
    const found = await Promise.all([...selection.values()].map(complete));
    if (latest !== selection) return;
    records = found.filter(Boolean);
    const focused = [...sheet.children].indexOf(document.activeElement.parentElement);
    sheet.replaceChildren(...records.map(sheetItem));
    if (focused >= 0) (sheet.children[focused] ?? sheet.lastElementChild)?.querySelector("button").focus();
    status.textContent = problem || ngettext("%(num)s photo", "%(num)s photos", records.length);
    actions.hidden = !records.length;
    empty.hidden = records.length > 0;
  }

  const handlers = {
    async print() {
      await Promise.allSettled([...sheet.querySelectorAll("img")].map((image) => image.decode()));
      window.print();
    },
    download() {
      const href = URL.createObjectURL(new Blob([toCsv(records)], { type: "text/csv;charset=utf-8" }));
      element("a", { href, download: "photos.csv" }).click();
    },
    clear() {
      if (confirm(_("Remove every photo from the selection?"))) changeSelection((selection) => selection.clear());
    },
  };
  for (const button of actions.children) button.addEventListener("click", handlers[button.name]);
  onSelectionChange(update);
  enhancers.push(() => update(""));
  update("");
});
