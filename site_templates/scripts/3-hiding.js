// Hides what comes from an outlet, is in a language or is on a subject that the reader has chosen not to see.
// docs/reference/templates.md lists the attributes that this goes by.

const hiddenOutlets = new StoredSet("hidden outlets");
const hiddenLanguages = new StoredSet("hidden languages");
const mutedSubjects = new StoredSet("muted subjects");

/** The sets that do not apply to this page, because the reader has asked to see it anyway. */
const suspendedSets = new Set();

function inForce(set) {
  return suspendedSets.has(set) ? [] : [...set];
}

/** Returns a text that changes whenever the choices do, and is empty if nothing is hidden. */
function hidingKey() {
  return [hiddenOutlets, hiddenLanguages, mutedSubjects].flatMap(inForce).join("\n");
}

function isOutletHidden(slug) {
  return hiddenOutlets.has(slug) && !suspendedSets.has(hiddenOutlets);
}

function isExcluded({ dataset: { outlets, language } }) {
  return outlets?.split(" ").every(isOutletHidden) || inForce(hiddenLanguages).includes(language);
}

function isMuted(item) {
  return inForce(mutedSubjects).some((subject) => matchesSubject(item, subject));
}

/** Applies the reader's choices to a part of this page, or to a page that has been fetched. */
function applyHiding(part) {
  part.querySelectorAll("template[data-alternatives]").forEach(showFirstAlternative);
  for (const node of part.querySelectorAll("[data-outlets], [data-language]")) {
    node.toggleAttribute("hidden", isExcluded(node));
    if (node.matches("option")) node.disabled = node.hidden; // some browsers list a hidden option
  }
  for (const item of part.querySelectorAll("[data-subjects]")) {
    const headline = item.matches(".photo") ? null : item.querySelector("[data-headline]");
    item.hidden = isExcluded(item) || headline?.hidden || isMuted(item);
  }
}

// The style sheet keeps the page blank from here until its content has been hidden, so that none of it flashes.
document.documentElement.classList.toggle("before-hiding", hidingKey() !== "");

enhance((part) => {
  document.documentElement.classList.remove("before-hiding");
  document.documentElement.classList.toggle("hiding", hidingKey() !== "");
  applyHiding(part);
  closeUp();
  recount();
  explainHiddenPage();
  retitle();
});

whenPresent("input[data-outlet]", (box) => hiddenOutlets.bind(box, box.dataset.outlet));
whenPresent("#languages input", (box) => hiddenLanguages.bind(box, box.value));
