// The buttons that follow and mute a subject.

const followedSubjects = new StoredSet("followed subjects");
const subjectNames = new StoredMap("subject names", 1000); // a subject has only a name's key

function splitSubject(subject) {
  return subject.match(/^([^:]*):?(.*)/s).slice(1);
}

function nameOf(subject) {
  const [kind, key] = splitSubject(subject);
  return kind === "word" ? key : (subjectNames.toMap().get(subject) ?? key);
}

function wordSubject(words) {
  return `word:${words.trim().replace(/\s+/g, " ").toLowerCase().slice(0, 100)}`;
}

/** Returns the set that has a subject while it is muted, and its value there. Muting an outlet is hiding it. */
function mutingOf(subject) {
  const [kind, key] = splitSubject(subject);
  return kind === "outlet" ? [hiddenOutlets, key] : [mutedSubjects, subject];
}

function choiceOf(subject) {
  const [muted, value] = mutingOf(subject);
  return muted.has(value) ? "mute" : followedSubjects.has(subject) ? "follow" : undefined;
}

/** The choice is "follow", "mute" or neither, since each rules out the other. */
function chooseSubject(subject, name, choice) {
  const [muted, value] = mutingOf(subject);
  if (!subject.startsWith("word:")) subjectNames.put(subject, choice && name);
  followedSubjects.choose(subject, choice === "follow");
  muted.choose(value, choice === "mute");
}

function showSubjectButtons(holder) {
  const { subject, name, mute } = holder.dataset;
  const labels = { follow: [_("Follow"), _("Followed")], ...(mute !== undefined && { mute: [_("Mute"), _("Muted")] }) };
  for (const [choice, [offer, state]] of Object.entries(labels)) {
    const button = ensureChild(holder, "button", choice);
    const isChosen = choiceOf(subject) === choice;
    button.type = "button";
    button.textContent = isChosen ? state : offer;
    button.ariaLabel = `${button.textContent}: ${name}`;
    button.classList.toggle("pressed", isChosen);
    button.onclick = () => chooseSubject(subject, name, isChosen ? undefined : choice);
  }
}

enhance((part) => part.querySelectorAll(".subject-buttons").forEach(showSubjectButtons));

// The words of a search can be followed too.
whenPresent("form.search", (form) => {
  const holder = form.appendChild(element("span", { className: "subject-buttons" }));
  function update() {
    const name = form.elements.q.value.replace(/["“”]/g, "").trim();
    Object.assign(holder.dataset, { subject: wordSubject(name), name });
    holder.hidden = !splitSearchWords(name).length;
    showSubjectButtons(holder);
  }
  form.addEventListener("input", update);
  update();
});
