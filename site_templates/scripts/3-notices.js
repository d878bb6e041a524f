// Tells the reader what has been hidden, and how to get it back.

function noticeButton(text, onclick) {
  return element("button", { className: "button", onclick }, text);
}

function outletsLink() {
  return element("a", { href: new URL("outlets.html", ROOT) }, _("All outlets"));
}

/** The notice takes room of its own beside the button that was pressed, so that it covers nothing. */
function offerUndo(button) {
  const { hide: outlet, name } = button.dataset;
  const undo = noticeButton(_("Undo"), () => {
    notice.remove();
    hiddenOutlets.choose(outlet, false);
    button.focus();
  });
  const close = noticeButton(_("Close"), () => {
    const next = notice.parentElement.querySelector("li:not([hidden]) [data-hide]");
    notice.remove();
    next?.focus();
  });
  const message = element("span", {}, _("%(outlet)s is hidden.", { outlet: name }));
  const notice = element("p", { className: "notice with-actions toast", role: "status" }, message, outletsLink(), undo, close);
  document.querySelector(".toast")?.remove();
  (button.closest("[data-own-page][hidden]") ?? button.closest("ul")).before(notice);
  undo.focus();
}

whenPresent("[data-hide]", (button) => {
  button.addEventListener("click", () => {
    suspendedSets.delete(hiddenOutlets);
    hiddenOutlets.choose(button.dataset.hide, true);
    offerUndo(button);
  });
});

/** Suspends as few of the reader's choices as it takes to show a page's content. */
function showAnyway(content) {
  for (const set of [mutedSubjects, hiddenLanguages, hiddenOutlets]) {
    if (!content.hidden) break;
    suspendedSets.add(set);
    enhanceAgain(document);
  }
  content.tabIndex = -1;
  content.focus();
}

function reasonForHiding(content) {
  if (!content.matches("[data-subjects]")) return _("You have hidden or muted everything on this page.");
  if (isMuted(content)) return _("This is on a subject that you have muted.");
  return _("This comes only from outlets, or is in a language, that you have hidden.");
}

/** Puts a notice in place of a story, a photo or a list that is all that its page has. */
function explainHiddenPage() {
  const content = document.querySelector("[data-own-page]");
  document.querySelector(".hidden-page")?.remove();
  if (!content?.hidden) return;
  const show = noticeButton(_("Show it anyway"), () => showAnyway(content));
  const reason = element("span", {}, reasonForHiding(content));
  const heading = content.querySelector("h1") ? [element("h1", {}, _("Hidden"))] : [];
  const notice = element("p", { className: "notice with-actions" }, reason, show);
  content.before(element("div", { className: "hidden-page" }, ...heading, notice));
}

let published;

/** Keeps the page's title, and the text alternative of a photo on its own page, to the words that are shown. */
function retitle() {
  const words = document.querySelector("[data-title]");
  if (!words) return;
  const image = document.querySelector(".photo .mount img");
  const first = words.querySelector("template")?.content.firstElementChild ?? words;
  published ??= { title: document.title, alt: image?.alt };
  const text = words.closest("[hidden]") ? _("Hidden") : first.dataset.outlets !== words.dataset.outlets && words.textContent;
  document.title = text ? `${text} · ${document.querySelector(".nameplate").textContent}` : published.title;
  if (image) image.alt = text || published.alt;
}
