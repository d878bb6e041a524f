// Splits text into search words and reads a query, as formats/search_words.py and search/terms.py do.

const UNSPACED = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3\\u{20000}-\\u{3ffff}";
const SEARCH_WORD = new RegExp(`(?=[\\p{L}\\p{M}\\p{N}])[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}\\xad])+`, "gu");
const ACCENTS = /[\xad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]/g;
const PLAIN_LETTERS = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };
const SPELLED_UMLAUTS = { ä: "ae", ö: "oe", ü: "ue", ø: "oe" };
const QUERY_PART = /["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]?|([^\s"“”„«»「」、，]+)/g;
const MIN_STEM_LENGTH = 3;

function replaceLetters(text, replacements) {
  return Array.from(text, (letter) => replacements[letter] ?? letter).join("");
}

function splitSearchWords(text) {
  const decomposed = (text.match(SEARCH_WORD) ?? []).map((word) => word.normalize("NFKD").toLowerCase());
  const plain = decomposed.join(" ").replace(ACCENTS, "").normalize("NFC");
  return replaceLetters(plain, PLAIN_LETTERS).match(SEARCH_WORD) ?? [];
}

/** Returns the query's terms. A term lists alternatives, each of which lists phrases that must all occur. */
function parseTerms(query) {
  const parts = [...query.matchAll(QUERY_PART)].filter(([part]) => splitSearchWords(part).length);
  const telling = parts.filter(([part]) => !/^(an?|the)$/i.test(part));
  return (telling.length ? telling : parts).map(([, quoted, word]) => (quoted ? spellingsOf(quoted) : wordTerm(word)));
}

function wordTerm(typed) {
  const text = splitSearchWords(typed.slice(0, -2)).length ? typed.replace(/['’]s$/, "") : typed;
  const words = splitSearchWords(text);
  const last = words.pop();
  if (text.endsWith("*") && last.length >= MIN_STEM_LENGTH) return spellingsOf(text, true);
  return [...spellingsOf(text), ...otherNumbers(last).map((form) => [{ words: [...words, form] }])];
}

function spellingsOf(text, isPrefix = false) {
  const typed = splitSearchWords(text);
  const spelled = splitSearchWords(replaceLetters(text.normalize("NFC").toLowerCase(), SPELLED_UMLAUTS));
  const plain = typed.map((word) => word.replace(/([aou])e/g, "$1"));
  const marked = typed.filter((word, n) => word !== plain[n]).map((word) => [word]);
  const alternatives = [[typed]];
  if (`${spelled}` !== `${typed}`) alternatives.push([spelled]);
  if (marked.length) alternatives.push([plain, ...marked]);
  return alternatives.map((phrases) => phrases.map((words) => ({ words, isPrefix })));
}

function otherNumbers(word) {
  if (!/^[a-z]+$/.test(word) || word.length < MIN_STEM_LENGTH || /^news?$/.test(word)) return [];
  const plural = (one) => (/[^aeiou]y$/.test(one) ? `${one.slice(0, -1)}ies` : one + (/(s|x|z|ch|sh)$/.test(one) ? "es" : "s"));
  const stems = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
  return [plural(word), ...stems.filter((stem) => stem.length >= MIN_STEM_LENGTH && plural(stem) === word)];
}

/** Returns the `start` and `end` of each place in a text where a `term` occurs. */
function findOccurrences(text, terms) {
  const located = [...text.matchAll(SEARCH_WORD)].flatMap(({ 0: written, index: start }) =>
    splitSearchWords(written).map((word) => ({ word, start, end: start + written.length })),
  );
  const occursAt = (first, { words, isPrefix }) =>
    words.every((word, n) => {
      const found = located[first + n]?.word ?? "";
      return isPrefix && n === words.length - 1 ? found.startsWith(word) : found === word;
    });
  return located.flatMap(({ start }, first) =>
    terms.flatMap((alternatives, term) => {
      const phrase = alternatives.map(([main]) => main).find((main) => occursAt(first, main));
      return phrase ? [{ start, end: located[first + phrase.words.length - 1].end, term }] : [];
    }),
  );
}
