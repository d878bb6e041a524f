// The settings page: lists each of the reader's choices with a button that removes it, and adds typed ones.

function subjectChoice(subject, set, value = subject) {
  const kinds = { word: _("Word"), person: _("Person"), place: _("Place"), outlet: _("Outlet") };
  const listed = [...document.querySelector("#subjects").options].find(({ dataset }) => dataset.subject === subject);
  const name = listed?.value ?? nameOf(subject);
  return { name, kind: kinds[splitSubject(subject)[0]], remove: () => set.choose(value, false) };
}

function languageChoice(code) {
  const isCode = /^[a-z]{2,3}$/.test(code); // Intl throws on what is not one
  const name = isCode ? new Intl.DisplayNames(LANGUAGE, { type: "language" }).of(code) : code;
  return { name, remove: () => hiddenLanguages.choose(code, false) };
}

const CHOICES = {
  followed: () => [...followedSubjects].map((subject) => subjectChoice(subject, followedSubjects)),
  muted: () => [...mutedSubjects].map((subject) => subjectChoice(subject, mutedSubjects)),
  outlets: () => [...hiddenOutlets].map((slug) => ({ ...subjectChoice(`outlet:${slug}`, hiddenOutlets, slug), kind: "" })),
  languages: () => [...hiddenLanguages].map(languageChoice),
  saved: () => [...savedStories.toMap()].reverse().map(([id, name]) => ({ name, href: storyUrl(id), remove: () => savedStories.put(id) })),
};

keepUpdated("[data-stored]", (section) => {
  const list = section.querySelector("ul");
  const rows = CHOICES[section.dataset.stored]().map(({ name, kind, href, remove }, index) => {
    const button = element("button", { className: "button", ariaLabel: `${_("Remove")}: ${name}` }, _("Remove"));
    button.addEventListener("click", () => {
      remove();
      (list.children[index] ?? list.lastChild)?.querySelector("button").focus();
    });
    const label = href ? element("a", { href, dir: "auto" }, name) : element("bdi", {}, name);
    return element("li", {}, label, element("span", { className: "meta" }, kind ?? ""), button);
  });
  list.replaceChildren(...rows);
  section.querySelector("p").hidden = rows.length > 0;
});

whenPresent("#add-subject", (form) => {
  const [field, status] = [form.elements.subject, form.querySelector("[role=status]")];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const words = splitSearchWords(field.value).join(" ");
    if (!words) return status.replaceChildren(_("Type at least one word."));
    const listed = [...field.list.options].find(({ value }) => splitSearchWords(value).join(" ") === words);
    const subject = listed?.dataset.subject ?? wordSubject(field.value);
    const [name, choice] = [listed?.value ?? nameOf(subject), event.submitter.value];
    chooseSubject(subject, name, choice);
    status.textContent = choice === "follow" ? _("You follow “%(name)s”.", { name }) : _("“%(name)s” is muted.", { name });
    form.reset();
  });
});

keepUpdated("#read-marks", (section) => {
  const count = ngettext("%(num)s story is marked as read.", "%(num)s stories are marked as read.", readStories.size);
  section.querySelector("p").textContent = count;
  section.querySelector("button").onclick = () => readStories.replace([]);
});

whenPresent("#storage-blocked", (notice) => (notice.hidden = readStored("visits") !== undefined));
