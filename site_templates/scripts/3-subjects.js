// A subject is what a reader follows or mutes: "word:ferry strike", "person:KEY", "place:KEY" or "outlet:SLUG".

/** Returns the headline, the sentences and the caption that a story or a photo shows, without their outlets' names. */
function passagesOf(node) {
  // A story or a photo that this one only links to is judged apart.
  const linked = new Set(node.querySelectorAll(":scope [data-subjects] [data-headline]"));
  const isOwn = (each) => !linked.has(each) && !each.closest("[data-outlets]:not([data-subjects])")?.hidden;
  const quoted = [...node.querySelectorAll("[data-headline], [data-quote]")].filter(isOwn);
  const withoutSource = (each) => [...each.childNodes].filter((child) => !child.matches?.(".source, template"));
  const passages = quoted.map((each) => withoutSource(each).map((child) => child.textContent).join(""));
  const image = node.matches(".photo, [data-story]") ? null : node.querySelector("img:not([data-uncaptioned])");
  return [...passages, image?.alt, node.dataset.storyTitle].filter(Boolean);
}

/** Tells whether a story's card or page, or a photo's, is on a subject. Words match as they do in a search. */
function matchesSubject(node, subject) {
  const [, kind, key] = subject.match(/^(\w+):(.*)/s) ?? [];
  if (kind === "outlet") return node.dataset.outlets?.split(" ").includes(key) ?? false;
  if (kind !== "word") return node.dataset.subjects?.split(" ").includes(subject) ?? false;
  const spaced = (text) => ` ${splitSearchWords(text).join(" ")} `;
  const phrase = spaced(key);
  return phrase.trim() !== "" && passagesOf(node).some((passage) => spaced(passage).includes(phrase));
}
