// Hides whatever comes only from outlets that the reader has chosen not to see.

const HIDDEN_OUTLETS = `newsblaster hidden outlets ${ROOT.pathname}`;
let hiddenOutlets = storedOutlets();

function storedOutlets() {
  try {
    return new Set(JSON.parse(localStorage.getItem(HIDDEN_OUTLETS)));
  } catch {
    return new Set(); // the browser keeps nothing for this site, so a choice lasts for one page
  }
}

// Back may bring up a page as it was before the choice changed.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  hiddenOutlets = storedOutlets();
  enhanceAgain(document);
});

function setHidden(outlet, hidden) {
  hiddenOutlets[hidden ? "add" : "delete"](outlet);
  enhanceAgain(document);
  localStorage.setItem(HIDDEN_OUTLETS, JSON.stringify([...hiddenOutlets]));
}

function outletsOf(node) {
  return node.dataset.outlets?.split(" ") ?? node.dataset.listings.match(/(?<=by-outlet\/)\S+/g);
}

function offerUndo(outlet, name) {
  const undo = element("button", { className: "button" }, "Undo");
  const list = element("a", { href: new URL("outlets.html", ROOT) }, "All outlets");
  const toast = element("p", { className: "notice toast", role: "status" }, `${name} is hidden.`, list, undo);
  undo.addEventListener("click", () => {
    toast.remove();
    setHidden(outlet, false);
    document.querySelector(`[data-hide="${outlet}"]`).focus();
  });
  document.querySelector(".toast")?.remove();
  document.querySelector("main").append(toast);
  undo.focus();
}

enhance((part) => {
  for (const node of part.querySelectorAll("[data-outlets], [data-listings]")) {
    node.hidden = outletsOf(node).every((outlet) => hiddenOutlets.has(outlet));
  }
});

whenPresent("[data-hide]", (button) => {
  button.addEventListener("click", () => {
    setHidden(button.dataset.hide, true);
    offerUndo(button.dataset.hide, button.dataset.name);
  });
});

whenPresent("input[data-outlet]", (box) => {
  box.disabled = false;
  box.checked = !hiddenOutlets.has(box.dataset.outlet);
  box.addEventListener("change", () => setHidden(box.dataset.outlet, !box.checked));
});
