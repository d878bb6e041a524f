// Narrows a grid by the choices in its form, which it keeps in the page's address.

/** Fetches the choices that a page cannot hold, because they are many or change after it is written. */
async function fillChoices(select, wanted) {
  if (!("choices" in select.dataset)) return;
  delete select.dataset.choices;
  const choices = await fetchFile(`photos/${select.name}.json`)
    .then((response) => response.json())
    .catch(() => (wanted ? [[wanted, wanted]] : []));
  for (const [value, name] of choices) {
    if (value === wanted || !(select.name === "by-outlet" && isOutletHidden(value))) select.add(new Option(name, value));
  }
}

/** Sets the controls from the address, and returns the choices that none of them offers. */
async function applyAddress(controls) {
  const given = new URLSearchParams(location.search);
  for (const control of controls) {
    const wanted = given.get(control.name) ?? "";
    const drawer = control.closest("details");
    if (drawer) drawer.addEventListener("toggle", () => fillChoices(control));
    if (wanted) await fillChoices(control, wanted);
    else if (!drawer) fillChoices(control);
    control.value = wanted;
    if (control.value !== wanted) control.value = "";
  }
  for (const control of controls) if (control.value) control.closest("details")?.setAttribute("open", "");
  return [...given].filter(([name, value]) => {
    const control = controls.find((each) => each.name === name);
    return value && (control ? control.value !== value : name.startsWith("by-"));
  });
}

/** Returns the choices that stand for an outlet's, a month's or a name's listing on any other page. */
function choicesFor(listing) {
  const [from, to] = daysOfListing(listing);
  if (from) return { "from-date": from, "to-date": to };
  return listing.startsWith("by-") ? Object.fromEntries([listing.split("/")]) : {};
}

whenPresent("form.narrow", async (form) => {
  const { listing } = form.dataset;
  const grid = document.querySelector("#photos");
  const [status, clear] = ["[role=status]", "[type=reset]"].map((selector) => form.querySelector(selector));
  const notice = element("p", { className: "notice", role: "alert", hidden: true });
  const more = element("button", { className: "button more", hidden: true }, _("More photos"));
  const controls = [...form.elements].filter((control) => control.name);
  let latest, unnarrowed;

  function explain(text) {
    Object.assign(notice, { textContent: text, hidden: !text });
  }

  async function showMatches(choices, findMore) {
    more.hidden = true;
    try {
      const { tiles, done } = await (await findMore)();
      if (latest !== choices) return;
      grid.append(...tiles);
      more.hidden = done;
      enhanceAgain(grid);
      const count = [...grid.children].filter(isShown).length;
      status.textContent = done
        ? ngettext("%(num)s photo", "%(num)s photos", count)
        : ngettext("The latest %(num)s photo", "The latest %(num)s photos", count);
    } catch (error) {
      console.warn(error);
      if (latest !== choices) return;
      more.hidden = !grid.children.length;
      status.textContent = FROM_DISK ? _("Narrowing needs a web server.") : _("The photos could not be loaded.");
    }
  }

  function narrow(choices) {
    unnarrowed ??= { tiles: [...grid.children], loadMore: loadMoreByGrid.get(grid) };
    grid.replaceChildren();
    loadMoreByGrid.delete(grid);
    const [from, to] = [choices.get("from-date"), choices.get("to-date")];
    if (from && to && from > to) return explain(_("The From day is after the To day, so no photo can fit."));
    status.textContent = _("Looking…");
    const findMore = startMatching(listing, choices);
    loadMoreByGrid.set(grid, () => more.hidden || showMatches(choices, findMore));
    showMatches(choices, findMore);
  }

  function widen() {
    if (unnarrowed) {
      grid.replaceChildren(...unnarrowed.tiles);
      loadMoreByGrid.set(grid, unnarrowed.loadMore);
    }
    unnarrowed = undefined;
    enhanceAgain(grid);
  }

  function choose(state = null) {
    const choices = (latest = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
    history.replaceState(state, "", choices.size ? `?${choices}` : location.pathname);
    const carried = new URLSearchParams({ ...choicesFor(listing), ...Object.fromEntries(choices) });
    for (const tab of document.querySelectorAll(".tabs a")) tab.search = carried;
    document.body.classList.toggle("narrowed", choices.size > 0);
    clear.hidden = !choices.size;
    more.hidden = true;
    status.textContent = "";
    explain("");
    if (choices.size) narrow(choices);
    else widen();
  }

  form.after(notice);
  grid.after(more);
  more.addEventListener("click", () => {
    rememberPlace(grid.lastElementChild);
    extendGrid(grid);
  });
  form.addEventListener("change", () => choose());
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    controls[0].focus();
    setTimeout(choose); // the controls are reset after this event
  });

  grid.ariaBusy = "true";
  const leftOut = (await applyAddress(controls)).map((choice) => choice.join("="));
  grid.ariaBusy = null;
  choose(history.state);
  if (leftOut.length) {
    explain(_("This page has no such choice, so it was left out: %(choices)s", { choices: leftOut.join(", ") }));
  }
});
