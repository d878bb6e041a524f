// Shows a grid's photos one at a time, each with the labels and forms of its own page.

const SWIPE_PX = 50;

class Lightbox {
  constructor() {
    const button = (className, ariaLabel, sign, onclick) => element("button", { className, ariaLabel, onclick }, sign);
    this.image = element("img", { draggable: false });
    this.previous = button("previous", "Previous photo", "‹", () => this.step(-1));
    this.next = button("next", "Next photo", "›", () => this.step(1));
    const close = button("close", "Close", "×", () => this.dialog.close());
    const stage = element("div", { className: "stage" }, this.image, close, this.previous, this.next);
    this.about = element("div", { className: "about", ariaLive: "polite" });
    this.details = element("div");
    const panel = element("div", { className: "panel" }, this.about, this.details);
    this.dialog = element("dialog", { className: "lightbox", ariaLabel: "Photo" }, stage, panel);
    document.body.append(this.dialog);

    document.addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (by && this.dialog.open && !event.altKey && !event.metaKey) this.step(by);
    });
    let start;
    stage.addEventListener("pointerdown", (event) => (start = event.clientX));
    stage.addEventListener("pointerup", (event) => {
      if (Math.abs(event.clientX - start) > SWIPE_PX) this.step(Math.sign(start - event.clientX));
    });
    // The lightbox has an entry in the history, since on a phone people close things with Back.
    window.addEventListener("popstate", () => this.dialog.close());
    this.dialog.addEventListener("close", () => {
      if (history.state?.lightbox) history.back();
      this.tile.querySelector("a").focus();
    });
  }

  open(tile) {
    history.pushState({ lightbox: true }, "");
    this.show(tile);
    this.dialog.showModal();
  }

  neighbour(by) {
    const tiles = [...this.tile.parentElement.children].filter((tile) => !tile.hidden);
    return tiles[tiles.indexOf(this.tile) + by];
  }

  step(by) {
    const tile = this.neighbour(by);
    if (tile) this.show(tile);
  }

  show(tile) {
    this.tile = tile;
    const [link, thumbnail] = [tile.querySelector("a"), tile.querySelector("img")];
    Object.assign(this.image, { src: link.dataset.large, alt: thumbnail.alt });
    const credit = tile.querySelector("figcaption a").cloneNode(true);
    this.about.replaceChildren(
      element("p", { dir: "auto" }, thumbnail.alt),
      element("p", { className: "meta" }, credit),
      element("p", { className: "meta count" }, element("a", { href: link.href }, "Every caption, and similar photos")),
    );
    this.details.replaceChildren();
    this.preloadNext();
    // If the photo's page cannot be fetched, the link to it is still there.
    this.addDetails(tile, link.href).catch(console.warn);
  }

  async addDetails(tile, address) {
    const page = await fetchPage(address);
    if (this.tile !== tile) return;
    const caption = page.querySelector(".plate figcaption span")?.textContent;
    if (caption) this.about.firstChild.textContent = caption;
    this.details.replaceChildren(...page.querySelectorAll("[data-details]"));
    enhanceAgain(this.details);
  }

  async preloadNext() {
    if (!this.neighbour(1)) {
      this.extending ??= Promise.resolve(loadMoreByGrid.get(this.tile.parentElement)?.()).catch(console.warn);
      await this.extending;
      this.extending = null;
    }
    const upcoming = this.neighbour(1);
    this.previous.ariaDisabled = !this.neighbour(-1);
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

// The style sheet shows the caption on hover. Copying it from the alt text keeps it out of the HTML a second time.
enhance((part) => {
  for (const image of part.querySelectorAll(".tile img")) image.parentElement.dataset.caption = image.alt;
});
