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

function whenPresent(selector, start) {
  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(selector).forEach(start));
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString(LANGUAGE)} ${number === 1 ? one : many}`;
}

async function fetchFile(path) {
  if (FROM_DISK) throw new Error("A page that is opened from disk may not read others.");
  const response = await fetch(new URL(path, ROOT), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response;
}

/** Fetches another page and makes its links absolute, so that its parts can be moved into this one. */
async function fetchPage(path) {
  const response = await fetchFile(path);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const template of page.querySelectorAll("template")) template.append(template.content);
  for (const name of ["href", "src", "action", "data-large"]) {
    for (const node of page.querySelectorAll(`[${name}]`)) {
      node.setAttribute(name, URL.parse(node.getAttribute(name), response.url) ?? "");
    }
  }
  return page;
}

/** For each grid that has more to show, the function that appends it. */
const loadMoreByGrid = new WeakMap();

// On a phone these rows scroll sideways.
whenPresent(":is(.tabs, .sections) [aria-current]", (link) => {
  const row = link.closest(".tabs, .sections");
  row.scrollLeft = link.offsetLeft + (link.offsetWidth - row.offsetWidth) / 2;
});
