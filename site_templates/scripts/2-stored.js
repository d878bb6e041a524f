// What the browser keeps for a reader. Each site of a host has keys of its own, which end with the site's path.

/** Every StoredSet by its name, for export and import. */
const storedSets = new Map();

/** Reads a key's JSON. The result is null if the key is absent or damaged, and undefined if storage is blocked. */
function readStored(name) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name)));
  } catch (error) {
    return error instanceof SyntaxError ? null : undefined;
  }
}

/** Writes a key's JSON, and tells whether the browser kept it: its storage may be blocked or full. */
function writeStored(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function storageKey(name) {
  return `newsblaster ${name} ${ROOT.pathname}`;
}

/** A set of strings that all tabs share. Where storage is blocked, it lasts for one page. */
class StoredSet extends Set {
  #boxes = new Map();

  constructor(name) {
    super();
    this.name = name;
    storedSets.set(name, this);
    this.load();
  }

  load() {
    const values = readStored(this.name);
    if (values === undefined) return;
    this.#fill(Array.isArray(values) ? values.filter((value) => typeof value === "string") : []);
  }

  /** Adds or removes a value. The set is read first, because another tab may have changed it. */
  choose(value, included) {
    this.load();
    this[included ? "add" : "delete"](value);
    this.replace([...this]);
  }

  /** Sets all the values, and tells whether the browser kept them. */
  replace(values) {
    this.#fill(values);
    const isKept = writeStored(this.name, [...this]);
    enhanceAgain(document);
    return isKept;
  }

  /** Keeps a checkbox ticked for as long as the value is not in the set. */
  bind(box, value) {
    this.#boxes.set(box, value);
    // Without this, Back restores the ticks that the page had when it was left.
    box.autocomplete = "off";
    box.disabled = false;
    box.checked = !this.has(value);
    box.addEventListener("change", () => this.choose(value, !box.checked));
  }

  #fill(values) {
    this.clear();
    for (const value of values) this.add(value);
    for (const [box, value] of this.#boxes) box.checked = !this.has(value);
  }
}

window.addEventListener("storage", ({ key }) => {
  const changed = [...storedSets.values()].filter((set) => key === null || key === storageKey(set.name));
  for (const set of changed) set.load();
  if (changed.length) enhanceAgain(document);
});

// Back may bring up a page as it was before a choice changed, or restore its checkboxes after they were bound.
window.addEventListener("pageshow", ({ persisted }) => {
  for (const set of storedSets.values()) set.load();
  if (persisted) enhanceAgain(document);
});

/** A StoredSet of "KEY VALUE" entries, in which a key has no space. Past its limit, it forgets the oldest. */
class StoredMap extends StoredSet {
  constructor(name, limit) {
    super(name);
    this.limit = limit;
  }

  toMap(entries = this) {
    return new Map([...entries].map((entry) => entry.match(/^(\S*) ?(.*)/s).slice(1)));
  }

  /** Makes an entry the newest, or removes it if there is no value. */
  put(key, value) {
    this.load();
    const others = [...this].filter((entry) => !entry.startsWith(`${key} `));
    this.replace(value === undefined ? others : [...others, `${key} ${value}`]);
  }

  replace(entries) {
    return super.replace([...this.toMap(entries)].slice(-this.limit).map((entry) => entry.join(" ")));
  }
}
