// The files of this folder are joined into one plain script, because browsers refuse modules to a page that is
// opened from disk.

document.documentElement.classList.add("scripted");

const ROOT = new URL(document.documentElement.dataset.root || ".", location.href);
const FROM_DISK = location.protocol === "file:";

const enhancers = [];

/** Applies a function to the page once it is parsed, and to whatever is brought into it later. */
function enhance(apply) {
  enhancers.push(apply);
  document.addEventListener("DOMContentLoaded", () => apply(document));
}

function enhanceAgain(part) {
  for (const apply of enhancers) apply(part);
}

/** Updates an element of the page once it is parsed, and again whenever one of the reader's choices changes. */
function keepUpdated(selector, update) {
  enhance((part) => part === document && document.querySelectorAll(selector).forEach(update));
}

function whenPresent(selector, start) {
  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(selector).forEach(start));
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Returns a node's child of a class, which is appended first if there is none. */
function ensureChild(parent, tag, className) {
  return parent.querySelector(`:scope > .${className}`) ?? parent.appendChild(element(tag, { className }));
}

function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString(LANGUAGE)} ${number === 1 ? one : many}`;
}

async function fetchFile(path) {
  if (FROM_DISK) throw new Error("A page that is opened from disk may not read others.");
  const response = await fetch(new URL(path, ROOT), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`, { cause: response.status });
  return response;
}

/** Fetches another page and makes its links absolute, so that its parts can be moved into this one. */
async function fetchPage(path) {
  const response = await fetchFile(path);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const template of page.querySelectorAll("template:not([data-alternatives])")) template.append(template.content);
  makeLinksAbsolute(page, response.url);
  return page;
}

function makeLinksAbsolute(part, base) {
  for (const name of ["href", "src", "action", "data-large"]) {
    for (const node of part.querySelectorAll(`[${name}]`)) node.setAttribute(name, URL.parse(node.getAttribute(name), base) ?? "");
  }
  for (const { content } of part.querySelectorAll("template")) makeLinksAbsolute(content, base);
}

/** For each grid that has more to show, the function that appends it. */
const loadMoreByGrid = new WeakMap();

// On a phone this row scrolls sideways.
whenPresent(".tabs [aria-current]", (link) => {
  const row = link.closest(".tabs");
  row.scrollLeft = link.offsetLeft + (link.offsetWidth - row.offsetWidth) / 2;
});
