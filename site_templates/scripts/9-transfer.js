// Exports a reader's settings to a file, and adds those of a file. Nothing of a file is taken unless all of it is.

const SETTINGS_FORMAT = "newsblaster settings 1";
const MAX_SETTINGS_BYTES = 1_000_000;
const MAX_SET_SIZE = 1000; // for a set with no limit of its own
const MAX_ENTRY_LENGTH = 500;
const ANY_TEXT = /./;
const SUBJECT = /^(word|person|place|outlet):./;
const ENTRY_PATTERNS = {
  "followed subjects": SUBJECT,
  "muted subjects": SUBJECT,
  "read stories": /^\d+ \d+$/,
  "saved stories": /^\d+ /,
};

function exportSettings() {
  const sets = Object.fromEntries([...storedSets].map(([name, set]) => [name, [...set]]));
  const file = new Blob([JSON.stringify({ format: SETTINGS_FORMAT, ...sets }, null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: "newsblaster-settings.json" }).click();
}

async function readSettings(file) {
  if (file.size > MAX_SETTINGS_BYTES) throw new Error(_("The file is larger than 1 MB."));
  const settings = await new Response(file).json().catch(() => null);
  if (settings?.format !== SETTINGS_FORMAT) throw new Error(_("This is not a file of exported settings."));
  return settings;
}

/** Returns a set's values together with the imported ones. */
function mergeSet(set, imported = []) {
  const { name } = set;
  const pattern = ENTRY_PATTERNS[name] ?? ANY_TEXT;
  const isValid = (entry) => typeof entry === "string" && entry.length <= MAX_ENTRY_LENGTH && pattern.test(entry);
  if (!Array.isArray(imported) || !imported.every(isValid)) throw new Error(_("The file’s list “%(name)s” is damaged.", { name }));
  set.load();
  const values = [...new Set([...imported, ...set])];
  const limit = set.limit ?? MAX_SET_SIZE;
  const mayForgetOldest = set === readStories || set === subjectNames;
  if (!mayForgetOldest && (set.toMap?.(values).size ?? values.length) > limit) {
    throw new Error(_("The list “%(name)s” would have more than %(limit)s entries.", { name, limit: limit.toLocaleString(LANGUAGE) }));
  }
  return values;
}

async function importSettings(file) {
  const settings = await readSettings(file);
  const changes = [...storedSets.values()].map((set) => ({ set, after: mergeSet(set, settings[set.name]), before: [...set] }));
  if (changes.every(({ set, after }) => set.replace(after))) return;
  for (const { set, before } of changes) set.replace(before);
  throw new Error(_("This browser’s storage is blocked or full."));
}

whenPresent("#transfer", (section) => {
  const [field, status] = [section.querySelector("input"), section.querySelector("[role=status]")];
  section.querySelector("button").addEventListener("click", exportSettings);
  field.addEventListener("change", async () => {
    const [file] = field.files;
    field.value = ""; // so that the same file can be chosen again
    status.className = "notice";
    status.textContent = await importSettings(file).then(
      () => _("The settings are imported."),
      (error) => `${error.message} ${_("Nothing was changed.")}`,
    );
  });
});
