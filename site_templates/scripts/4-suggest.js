// Sends a suggested label without leaving the page, and answers in place.

const NOT_SAVED = _("The server could not be reached, so your suggestion was not saved. Please try again later.");
const CORRECTED = {
  pending: _("Thank you. The editor will look at your suggestion."),
  accepted: _("Your correction is in force. Reload the page in a moment to see it."),
};
const TIMEOUT_MS = 15_000;

/** Returns this browser's random token, by which the server counts it once, or "" if it cannot be kept. */
function voterToken() {
  const token = readStored("voter") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  return writeStored("voter", token) ? token : "";
}

async function sendLabel(form, fields) {
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams([...fields, ["voter", voterToken()]]),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return await response.json();
  } catch {
    return {};
  }
}

function showAcceptedLabel(label, button, droppedTasks = []) {
  for (const other of label.parentElement.querySelectorAll(".label[data-task]")) {
    if (droppedTasks.includes(other.dataset.task)) other.remove();
  }
  label.querySelector(".category").textContent = button.textContent;
  label.querySelector(".confidence").textContent = _("Set by the editor");
  label.querySelector(".evidence")?.remove();
  for (const other of label.querySelectorAll("button")) other.ariaCurrent = other === button ? "true" : null;
}

/** A keyword that is added has no page to link to until the site is next published. */
function showAcceptedKeyword(section, button, keyword) {
  const list = section.querySelector(".named");
  const present = [...list.children].find((entry) => entry.textContent.trim() === keyword);
  if (button.name) {
    present?.remove();
    button.remove();
    section.querySelector("summary").focus();
  } else if (!present) {
    list.append(element("li", {}, element("span", { className: "pill" }, keyword)));
    section.querySelector(".none")?.remove();
  }
}

// A keyword's button goes when it is pressed, and a double-click's second click would land on the next one.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".suggest button")) event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches(".suggest")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const label = form.closest(".label");
  const answer = label.querySelector(".answer");

  form.ariaBusy = "true";
  const fields = new FormData(form, button);
  const { status, error, keyword, dropped_tasks: droppedTasks } = await sendLabel(form, fields);
  form.ariaBusy = null;

  const isKeyword = label.matches(".keywords");
  const labelText = isKeyword ? fields.get("label").trim() : button.textContent;
  const isCorrection = label.matches(".corrections");
  const values = { label: labelText };
  const keywordChanged = button?.name ? _("Removed “%(label)s”.", values) : _("Added “%(label)s”.", values);
  const labelled = {
    pending: _("Thank you. The editor will look at “%(label)s”.", values),
    accepted: isKeyword ? keywordChanged : _("Filed under “%(label)s”.", values),
  };
  const confirmation = (isCorrection ? CORRECTED : labelled)[status];
  answer.textContent = confirmation ?? (error ? _("Not saved. %(reason)s", { reason: error }) : NOT_SAVED);
  answer.className = `answer notice${confirmation ? " taken" : ""}`;
  if (status === "accepted" && !isCorrection) {
    isKeyword ? showAcceptedKeyword(label, button, keyword) : showAcceptedLabel(label, button, droppedTasks);
  }
  if (confirmation && isKeyword) {
    form.reset(); // it stays open, since corrections often come several at a time
  } else if (confirmation) {
    const details = form.closest("details");
    form.reset();
    details.open = false;
    details.querySelector("summary").focus();
  }
});
