
// Searching is by whole words, whatever their case, accents, hyphens or number. Quotes and hyphens make a phrase.
const SHORTEST_PREFIX = 4;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

function singular(word) {
  if (word.length < 3 || word.endsWith("ss")) return word;
  return word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|sh|ch|x)es$/, "").replace(/s$/, "");
}

// The words, each between spaces. A "|" is kept, so that no phrase runs from one field into the next.
function searchable(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").replace(UNSPACED, " $& ").toLowerCase();
  return ` ${(bare.match(/[\p{L}\p{N}]+[+#]*|\|/gu) ?? []).map(singular).join(" ")} `;
}

// Each term is the spellings of which a text must hold one: "ray-tracing" is also "raytracing".
function searchTerms(query) {
  const parts = query.replaceAll("|", " ").replace(/[“”„]/g, '"').match(/"[^"]*"?|[^\s"]+/g) ?? [];
  const terms = parts.map(searchable).filter((term) => term.trim());
  return terms.map((term) => [...new Set([term, ` ${term.replaceAll(" ", "")} `])]);
}

const holdsAll = (text, terms) => terms.every((spellings) => spellings.some((spelling) => text.includes(spelling)));

// While a long word is being typed and matches nothing yet, it is taken as the start of one.
function withOpenEnd(terms) {
  const last = terms.at(-1) ?? [""];
  if (last[0].trim().length < SHORTEST_PREFIX) return terms;
  return [...terms.slice(0, -1), last.map((spelling) => spelling.trimEnd())];
}

function readFilters(choices) {
  const company = (choices.get("company") ?? "").trim();
  const start = searchable(company).trimEnd();
  // Documents carry main groups. H01M4 is one of those, and must not take in H01M50 or H01M40.
  const cpc = (choices.get("cpc") ?? "").toUpperCase().replace(/\s|\/.*/g, "");
  const known = new Map();
  const isCompany = (name) => known.get(name) ?? known.set(name, searchable(name).includes(start)).get(name);
  return {
    terms: searchTerms(choices.get("word") ?? ""),
    company,
    cpc,
    hasCompany: (names) => !company || names.some(isCompany),
    hasClass: (groups) => !cpc || groups.some((group) => (cpc.length > 4 ? group === cpc : group.startsWith(cpc))),
  };
}
