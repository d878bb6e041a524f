// Asks the server, where there is one, for the photos that fit a description or an example.

const EXAMPLE_PX = 448;
const SERVER_UNREACHABLE = "The server could not be reached, so only the words of captions were searched.";

class PhotoSearch {
  /** `onChange` is called when the example or a filter changes. */
  constructor(form, onChange) {
    this.form = form;
    const address = new URLSearchParams(location.search);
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
      this.fileError = `${file.name} is not an image that this browser can read.`;
    }
    input.value = "";
  }

  /** Returns the query parameters that describe the search. */
  parameters(words) {
    const asked = this.example ? [["like", this.example.like]] : [["q", words]];
    return new URLSearchParams([...asked.filter(([, value]) => value), ...this.filters]);
  }

  /** Returns the pages of the photos that fit, those of the ones that come closest, or an error. */
  async ask(words) {
    const { fileError, example } = this;
    this.fileError = undefined;
    if (fileError) return { error: fileError };
    if (!this.isServed || !(words || example)) return {};
    try {
      const response = await fetch(new URL(`${this.form.dataset.server}find?${this.parameters(words)}`, ROOT), {
        method: example?.body ? "POST" : "GET",
        headers: { Accept: "application/json" },
        body: await example?.body?.arrayBuffer(),
      });
      return await response.json();
    } catch {
      return { error: SERVER_UNREACHABLE };
    }
  }
}
