// Shows a grid's photos one at a time, each with the labels and forms of its own page.

const SWIPE_PX = 50;
const USES_ARROW_KEYS = "input:not([type=checkbox]), select, textarea";

class Lightbox {
  constructor() {
    const button = (className, ariaLabel, sign, onclick) => element("button", { className, ariaLabel, onclick }, sign);
    this.image = element("img");
    this.previous = button("previous", _("Previous photo"), "‹", () => this.step(-1));
    this.next = button("next", _("Next photo"), "›", () => this.step(1));
    const close = button("close", _("Close"), "×", () => this.dialog.close());
    const stage = element("div", { className: "stage" }, this.image, close, this.previous, this.next);
    this.about = element("div", { className: "about", ariaLive: "polite" });
    this.details = element("div");
    const panel = element("div", { className: "panel" }, this.about, this.details);
    this.dialog = element("dialog", { className: "lightbox", ariaLabel: _("Photo") }, stage, panel);
    document.body.append(this.dialog);

    const forwards = document.documentElement.dir === "rtl" ? -1 : 1;
    document.addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -forwards, ArrowRight: forwards }[event.key];
      if (!by || !this.dialog.open || event.altKey || event.metaKey) return;
      if (!event.target.matches(USES_ARROW_KEYS)) this.step(by);
    });
    let start;
    stage.addEventListener("pointerdown", (event) => (start = event.clientX));
    stage.addEventListener("pointerup", (event) => {
      if (Math.abs(event.clientX - start) > SWIPE_PX) this.step(forwards * Math.sign(start - event.clientX));
    });

    // The lightbox has an entry in the history, since on a phone people close things with Back.
    this.dialog.addEventListener("close", () => history.state?.lightbox && history.back());
    window.addEventListener("popstate", ({ state }) => {
      const tile = state?.lightbox && tileAt(state.place);
      if (tile) this.reopen(tile);
      else if (this.tile) this.returnToGrid();
    });
  }

  open(tile) {
    history.scrollRestoration = "manual"; // or Back would scroll to where the lightbox was opened
    history.pushState({ lightbox: true }, "");
    this.reopen(tile);
  }

  reopen(tile) {
    this.show(tile);
    this.dialog.showModal();
  }

  returnToGrid() {
    const { tile } = this;
    this.tile = this.showing = null;
    this.dialog.close();
    rememberPlace(tile);
    tile.scrollIntoView({ block: "nearest", inline: "nearest" });
    tile.querySelector("a").focus();
    setTimeout(() => (history.scrollRestoration = "auto"));
  }

  neighbour(by) {
    const tiles = [...this.tile.parentElement.children].filter((tile) => !tile.hidden);
    return tiles[tiles.indexOf(this.tile) + by];
  }

  async step(by) {
    const { tile } = this;
    if (by > 0 && !this.neighbour(by)) await extendGrid(tile.parentElement);
    if (this.tile === tile && this.neighbour(by)) this.show(this.neighbour(by));
  }

  show(tile) {
    this.tile = tile;
    const showing = (this.showing = Symbol());
    const isCurrent = () => this.showing === showing;
    const [link, thumbnail] = [tile.querySelector("a"), tile.querySelector("img")];
    this.showImage(thumbnail, link.dataset.large, isCurrent);
    const credit = tile.querySelector("figcaption a").cloneNode(true);
    const toPage = element("a", { href: link.href }, _("Every caption, and similar photos"));
    this.about.replaceChildren(
      element("p", { dir: "auto", lang: thumbnail.lang }, thumbnail.alt),
      element("p", { className: "meta" }, credit),
      element("p", { className: "meta count" }, toPage),
      tickBoxFor(tile, _("Select this photo")),
    );
    showTicks(this.about);
    this.details.replaceChildren();
    rememberPlace(tile);
    this.preloadNext(isCurrent);
    // If the photo's page cannot be fetched, the link to it is still there.
    this.addDetails(link.href, credit.href, isCurrent).catch(console.warn);
  }

  /** Uses a new element, because an old one goes on showing its last image until the next has loaded. */
  showImage({ src, alt, lang }, large, isCurrent) {
    const image = element("img", { src, alt, lang, draggable: false });
    this.image.replaceWith(image);
    this.image = image;
    element("img", { src: large, onload: () => isCurrent() && (image.src = large) });
  }

  async addDetails(address, article, isCurrent) {
    const page = await fetchPage(address);
    if (!isCurrent()) return;
    const { caption } = useOn(page, article);
    if (caption) this.about.firstChild.textContent = caption;
    this.details.replaceChildren(...page.querySelectorAll("[data-details]"));
    enhanceAgain(this.details);
  }

  async preloadNext(isCurrent) {
    this.previous.ariaDisabled = !this.neighbour(-1);
    if (!this.neighbour(1)) await extendGrid(this.tile.parentElement);
    if (!isCurrent()) return;
    const upcoming = this.neighbour(1);
    this.next.ariaDisabled = !upcoming;
    if (upcoming) new Image().src = upcoming.querySelector("a").dataset.large;
  }
}

let lightbox;
document.addEventListener("click", (event) => {
  const link = event.target.closest(".tile > a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  (lightbox ??= new Lightbox()).open(link.parentElement);
});

// The browser restores the scroll position by itself, unless the tile is one that a script brought in.
const tilesInMarkup = new WeakSet();
document.addEventListener("readystatechange", () => {
  for (const tile of document.querySelectorAll(".tile")) tilesInMarkup.add(tile);
}, { once: true });

whenPlaceIsFound((tile) => {
  if (history.state.lightbox) (lightbox ??= new Lightbox()).reopen(tile);
  else if (!tilesInMarkup.has(tile)) tile.scrollIntoView({ block: "center" });
});

// The style sheet shows the caption on hover. Copying it from the alt text keeps it out of the HTML a second time.
enhance((part) => {
  for (const image of part.querySelectorAll(".tile img")) image.parentElement.dataset.caption = image.alt;
});
