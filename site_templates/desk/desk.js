// Keys, labelling without a page load, and selecting. Every page of the desk also works without this.

const NOT_SAVED = "The server could not be reached, so that was not saved. Please try again.";
const desk = document.getElementById("desk");

/** Puts the next item in place of this one. Until it is there, keys do nothing: they were meant for this one. */
async function advance(control, url, options) {
  if (desk.ariaBusy) return;
  desk.ariaBusy = "true";
  control.classList.add("pressed");
  const focused = document.activeElement.dataset.key;
  try {
    const response = await fetch(url, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) return complain(page.querySelector("h1 + p")?.textContent ?? NOT_SAVED);
    desk.replaceChildren(...page.getElementById("desk").children);
    history.replaceState(null, "", response.url);
    document.getElementById("spoken").textContent = desk.querySelector("[data-spoken]").textContent;
    controlFor(focused)?.focus({ preventScroll: true });
    if (desk.getBoundingClientRect().top < 0) desk.querySelector(".bench").scrollIntoView();
  } catch {
    complain(NOT_SAVED);
  } finally {
    desk.ariaBusy = null;
    control.classList.remove("pressed");
  }
}

function complain(text) {
  Object.assign(desk.querySelector("[data-trouble]"), { hidden: false, textContent: text });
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
  advance(submitter, form.action, { method: "POST", body: new URLSearchParams(new FormData(form, submitter)) });
});

desk.addEventListener("click", (event) => {
  const link = event.target.closest("[data-in-place] a");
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
  // On some keyboards the row of digits types other characters.
  const control = controlFor(event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});

addEventListener("pageshow", showSelection);
