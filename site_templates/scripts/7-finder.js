// The search's filters and example, and the requests to the server, where there is one.

const EXAMPLE_PX = 448;

class ServerSearch {
  /** `onChange` is called when the example or a filter changes. */
  constructor(form, onChange) {
    this.form = form;
    const address = new URLSearchParams(location.search);
    this.offerLanguages(address.get("in-language"));
    for (const field of form.querySelectorAll("[name]")) field.value = address.get(field.name) ?? "";
    form.querySelector("details").open = this.filters.length > 0;
    const like = address.get("like");
    if (this.isServed && /^p[0-9a-f]+$/.test(like)) {
      this.setExample({ like }, `pictures/${like.slice(1, 3)}/${like}-small.webp`);
    }

    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", async ({ target }) => {
      if (target.type === "file") await this.takeFile(target);
      onChange();
    });
    form.querySelector(".chosen button").addEventListener("click", () => {
      this.setExample();
      onChange();
    });
  }

  /** Whether there is a server. Without one, no-server.css hides the form. */
  get isServed() {
    return !FROM_DISK && getComputedStyle(this.form).display !== "none";
  }

  get filters() {
    return this.isServed ? [...new FormData(this.form)].filter(([, value]) => value) : [];
  }

  /** Fills the choice of languages, and shows it if there is anything to choose. */
  async offerLanguages(chosen) {
    const select = this.form.elements["in-language"];
    if (!select || !this.isServed) return;
    const names = new Intl.DisplayNames(LANGUAGE, { type: "language" });
    const offer = (code) => /^[a-z]{2,3}$/.test(code) && select.add(new Option(names.of(code), code));
    offer(chosen ?? "");
    const codes = await fetchFile("search/languages.json").then((response) => response.json(), () => []);
    codes.filter((code) => code !== chosen).forEach(offer);
    select.closest("label").hidden = !chosen && codes.length < 2;
  }

  setExample(example, thumbnail) {
    this.example = example;
    const [uploadPrompt, chosen] = this.form.querySelector(".example").children;
    uploadPrompt.hidden = Boolean(example);
    chosen.hidden = !example;
    const [image, canvas] = chosen.querySelectorAll("img, canvas");
    image.hidden = !thumbnail;
    canvas.hidden = Boolean(thumbnail);
    if (thumbnail) image.src = new URL(thumbnail, ROOT);
  }

  /** Only a small copy leaves the browser, without the file's metadata. */
  async takeFile(input) {
    const [file] = input.files;
    if (!file) return;
    const canvas = this.form.querySelector("canvas");
    try {
      const bitmap = await createImageBitmap(file);
      const scale = Math.min(1, EXAMPLE_PX / Math.max(bitmap.width, bitmap.height));
      Object.assign(canvas, { width: Math.ceil(bitmap.width * scale), height: Math.ceil(bitmap.height * scale) });
      canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
      this.setExample({ body: await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.9)) });
    } catch {
      this.setExample();
      this.fileError = _("%(name)s is not an image that this browser can read.", { name: file.name });
    }
    input.value = "";
  }

  /** Returns the query parameters that describe the search. */
  parameters(words) {
    const asked = this.example ? [["like", this.example.like]] : [["q", words]];
    return new URLSearchParams([...asked.filter(([, value]) => value), ...this.filters]);
  }

  /** Returns a source of the stories or photos that have the words: their `total`, and a `next` batch. */
  async findWords(kind, words) {
    const parameters = this.parameters(words);
    parameters.set("look-in", kind === "story" ? "stories" : "photos");
    let { total, results } = await this.ask(parameters);
    const next = async (start) => {
      parameters.set("start-at", start);
      return start ? (await this.ask(parameters)).results : results;
    };
    return { total, next };
  }

  /** Returns a source of the photos that resemble the example or the description, but lack its words. */
  async findResembling(words) {
    const { fileError, example } = this;
    this.fileError = undefined;
    if (fileError) throw new SearchError(fileError);
    if (!this.isServed || !(words || example)) return listSource([]);
    const parameters = this.parameters(words);
    parameters.set("without-matches", "");
    const { fitting, closest } = await this.ask(parameters, await example?.body?.arrayBuffer());
    const isGuess = Boolean(example) && !fitting.length;
    return { ...listSource(isGuess ? closest : fitting, (page) => ({ page })), isGuess };
  }

  async ask(parameters, body) {
    if (hiddenOutlets.size) parameters.set("without-outlets", [...hiddenOutlets].join(" "));
    const address = new URL(`${this.form.dataset.server}find?${parameters}`, ROOT);
    const options = { method: body ? "POST" : "GET", headers: { Accept: "application/json" }, body };
    const answer = await fetch(address, options).then((response) => response.json()).catch(() => null);
    if (!answer) throw new ServerUnreachable(_("The server could not be reached, so only this site’s pages were searched."));
    if (answer.error) throw new SearchError(answer.error);
    return answer;
  }
}

class SearchError extends Error {}
class ServerUnreachable extends SearchError {}
