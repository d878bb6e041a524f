// Keys, deciding without a page load, and selecting. Every page of the desk also works without this.

const NOT_SAVED = "The server could not be reached, so that was not saved. Please try again.";
const NO_ANSWER = "The server did not answer, so that may not have been saved. It is safe to try again.";
const TIMEOUT_MS = 15_000;
const UNDO_KEY = "u";

const desk = document.getElementById("desk");
const trouble = document.getElementById("trouble");
let undosWaiting = 0;

/** Puts the next page in place of this one. Until it is there, other controls do nothing: they belong to this one. */
async function advance(control, url, options) {
  if (desk.ariaBusy) return;
  desk.ariaBusy = "true";
  control.classList.add("pressed");
  const failure = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(show)
    .catch((error) => (error.name === "TimeoutError" ? NO_ANSWER : NOT_SAVED));
  Object.assign(trouble, { hidden: !failure, textContent: failure ?? "" });
  desk.ariaBusy = null;
  control.classList.remove("pressed");

  // After a failure, Undo would take back the decision before the one that was meant.
  const undo = undosWaiting && !failure && controlFor(UNDO_KEY);
  undosWaiting = undo ? undosWaiting - 1 : 0;
  if (undo) undo.click();
}

/** Shows a response's page, or returns why it cannot. */
async function show(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) return page.querySelector("h1 + p")?.textContent ?? NOT_SAVED;
  const { activeElement: focused } = document;
  const row = focused.closest(".suggestion")?.id;
  const selected = new Set([...desk.querySelectorAll("[name=selected]:checked")].map((box) => box.value));

  desk.replaceChildren(...page.getElementById("desk").children);
  document.getElementById("waiting").replaceWith(page.getElementById("waiting"));
  history.replaceState(null, "", response.url);
  document.getElementById("spoken").textContent = desk.querySelector("[data-spoken]")?.textContent;

  for (const box of desk.querySelectorAll("[name=selected]")) box.checked = selected.has(box.value);
  showSelection();
  // The row takes the focus, and not its button, so that a second Enter decides nothing unseen.
  (row ? document.getElementById(row) : controlFor(focused.dataset.key))?.focus({ preventScroll: true });
  if (desk.getBoundingClientRect().top < 0) desk.querySelector(".bench")?.scrollIntoView();
}

function controlFor(key) {
  return [...desk.querySelectorAll("[data-key]")].find((control) => key && control.dataset.key === key);
}

function showSelection() {
  const all = desk.querySelector("[data-select-all]");
  if (!all) return;
  const boxes = [...all.form.querySelectorAll("[name=selected]")];
  const chosen = boxes.filter((box) => box.checked).length;
  all.checked = chosen === boxes.length;
  all.indeterminate = chosen > 0 && !all.checked;
  for (const button of all.form.querySelectorAll("[data-bulk]")) button.disabled = !chosen;
}

desk.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.closest("[data-in-place]")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, submitter));
  advance(submitter, submitter.getAttribute("formaction") ?? form.action, { method: "POST", body });
});

desk.addEventListener("click", (event) => {
  // The second click of a double-click may land on the next page, where another item's button is in that place.
  if (event.detail > 1 && event.target.closest(".button")) return event.preventDefault();
  const link = event.target.closest(":is(.controls, .upcoming) a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  advance(link, link.href);
});

desk.addEventListener("change", ({ target }) => {
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=selected]")) box.checked = target.checked;
  }
  showSelection();
});

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
  // On some keyboards the row of digits types other characters.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  if (key === UNDO_KEY && desk.ariaBusy) return void undosWaiting++;
  const control = controlFor(key);
  if (!control) return;
  event.preventDefault();
  control.click();
});

addEventListener("pageshow", ({ persisted }) => {
  if (persisted && controlFor(UNDO_KEY)) location.reload(); // its decision may have been undone since
  showSelection();
});
