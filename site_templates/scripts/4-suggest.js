// Sends a suggested label without leaving the page, and answers in place.

const NOT_SAVED = "The server could not be reached, so your suggestion was not saved. Please try again later.";
const PATIENCE_MS = 15_000;

async function sendLabel(form, button) {
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams(new FormData(form, button)),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return await response.json();
  } catch {
    return {};
  }
}

function showInForce(label, button) {
  label.querySelector(".category").textContent = button.textContent;
  label.querySelector(".confidence").textContent = "Set by the editor";
  label.querySelector(".evidence")?.remove();
  for (const other of label.querySelectorAll("button")) other.ariaCurrent = other === button ? "true" : null;
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches(".suggest")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const label = form.closest(".label");
  const answer = label.querySelector(".answer");

  form.ariaBusy = "true";
  const { status, error } = await sendLabel(form, button);
  form.ariaBusy = null;

  const taken = {
    pending: `Thank you. The editor will look at “${button.textContent}”.`,
    accepted: `Filed under “${button.textContent}”.`,
  }[status];
  answer.textContent = taken ?? (error ? `Not saved. ${error}` : NOT_SAVED);
  answer.className = `answer notice${taken ? " taken" : ""}`;
  if (status === "accepted") showInForce(label, button);
  if (taken) {
    label.querySelector("details").open = false;
    label.querySelector("summary").focus();
  }
});
