// Hides whatever comes only from outlets, or is in a language, that the reader has chosen not to see.

const hiddenOutlets = new StoredSet("hidden outlets");
const hiddenLanguages = new StoredSet("hidden languages");
const mutedSubjects = new StoredSet("muted subjects");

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
