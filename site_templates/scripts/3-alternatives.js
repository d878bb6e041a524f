// Puts another outlet's headline, sentence, caption or photo in place of a hidden one. See parts/alternatives.html.

const ATTRIBUTES_OF_ALTERNATIVE = ["class", "lang", "dir", "data-outlets", "data-language", "data-use"];

/** Returns a headline in the site's own words, for outlets whose headlines the page has no room for. */
function neutralHeadline(model, outlets) {
  const headline = model.cloneNode(true);
  for (const credit of headline.querySelectorAll(".source, .genre")) credit.remove();
  (headline.querySelector("a") ?? headline).textContent = _("A story that other outlets also reported");
  for (const node of [headline, ...headline.children]) {
    for (const name of ["lang", "dir", "data-language"]) node.removeAttribute(name);
  }
  headline.dataset.outlets = outlets;
  return headline;
}

/** Adds the published element to its alternatives, so that it can come back, even in a copy of the element. */
function completeAlternatives(template) {
  const { parentElement: node, content, dataset } = template;
  template.remove();
  content.prepend(content.ownerDocument.importNode(node, true));
  if (dataset.leftOut) content.append(neutralHeadline(content.firstElementChild, dataset.leftOut));
  dataset.alternatives = "complete";
  node.append(template);
}

/** Gives an element the content of the first of its alternatives that is not excluded. */
function showFirstAlternative(template) {
  if (!template.dataset.alternatives) completeAlternatives(template);
  const node = template.parentElement;
  const chosen = [...template.content.children].find((alternative) => !isExcluded(alternative));
  if (!chosen || chosen.dataset.outlets === node.dataset.outlets) return;
  for (const name of ATTRIBUTES_OF_ALTERNATIVE) {
    if (chosen.hasAttribute(name)) node.setAttribute(name, chosen.getAttribute(name));
    else node.removeAttribute(name);
  }
  node.replaceChildren(...chosen.cloneNode(true).childNodes, template);
}
