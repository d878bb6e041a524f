// Hides whatever comes only from outlets, or is in a language, that the reader has chosen not to see.

/** The outlets or the languages that are hidden, which the browser keeps. */
class HiddenSet extends Set {
  constructor(kind) {
    super();
    this.key = `newsblaster hidden ${kind} ${ROOT.pathname}`;
    this.load();
  }

  load() {
    this.clear();
    try {
      for (const value of JSON.parse(localStorage.getItem(this.key)) ?? []) this.add(value);
    } catch {
      // The browser keeps nothing for this site, so a choice lasts for one page.
    }
  }

  choose(value, hidden) {
    this[hidden ? "add" : "delete"](value);
    enhanceAgain(document);
    localStorage.setItem(this.key, JSON.stringify([...this]));
  }

  bind(box, value) {
    box.disabled = false;
    box.checked = !this.has(value);
    box.addEventListener("change", () => this.choose(value, !box.checked));
  }
}

const hiddenOutlets = new HiddenSet("outlets");
const hiddenLanguages = new HiddenSet("languages");

// Back may bring up a page as it was before the choice changed.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  hiddenOutlets.load();
  hiddenLanguages.load();
  enhanceAgain(document);
});

function outletsOf(node) {
  return node.dataset.outlets?.split(" ") ?? node.dataset.listings?.match(/(?<=by-outlet\/)\S+/g);
}

function offerUndo(outlet, name) {
  const undo = element("button", { className: "button" }, _("Undo"));
  const list = element("a", { href: new URL("outlets.html", ROOT) }, _("All outlets"));
  const message = _("%(outlet)s is hidden.", { outlet: name });
  const toast = element("p", { className: "notice toast", role: "status" }, message, list, undo);
  undo.addEventListener("click", () => {
    toast.remove();
    hiddenOutlets.choose(outlet, false);
    document.querySelector(`[data-hide="${outlet}"]`).focus();
  });
  document.querySelector(".toast")?.remove();
  document.querySelector("main").append(toast);
  undo.focus();
}

enhance((part) => {
  for (const node of part.querySelectorAll("[data-outlets], [data-listings], [data-language]")) {
    const isFromHidden = outletsOf(node)?.every((outlet) => hiddenOutlets.has(outlet));
    node.hidden = isFromHidden || hiddenLanguages.has(node.dataset.language);
  }
});

whenPresent("[data-hide]", (button) => {
  button.addEventListener("click", () => {
    hiddenOutlets.choose(button.dataset.hide, true);
    offerUndo(button.dataset.hide, button.dataset.name);
  });
});

whenPresent("input[data-outlet]", (box) => hiddenOutlets.bind(box, box.dataset.outlet));
whenPresent("#languages input", (box) => hiddenLanguages.bind(box, box.value));
