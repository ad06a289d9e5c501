// The search page. MiniSearch ranks the site's sections, which website/search.py has listed.

import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { element, ROOT } from "./site.js";

const SHOWN = 15;
const FILLER = new Set(
  "a an and are do does for how i in is it my of on the to what when why".split(" "),
);

// Neighbours count as a term too, so that "learning rate" finds those two words together.
function termsOf(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words.filter((word) => !FILLER.has(word)).map(stemmer);
  return [...stems, ...stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`)];
}

function bestSentence(text, terms) {
  const count = (sentence) => terms.filter((term) => termsOf(sentence).includes(term)).length;
  const sentences = text.split(/(?<=[.?!]) /);
  const best = sentences.reduce((one, other) => (count(other) > count(one) ? other : one));
  return best.length > 300 ? `${best.slice(0, 300)}…` : best;
}

export async function showResults(box) {
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!query) return;
  document.querySelector("main [name=q]").value = query;
  const sections = await (await fetch(new URL("_static/sections.json", ROOT))).json();
  const index = new MiniSearch({
    idField: "address",
    fields: ["heading", "terms", "text", "folded"],
    storeFields: ["page", "heading", "text"],
    tokenize: termsOf,
  });
  index.addAll(sections);
  // Someone who is stuck wants a lesson before the reference, unless they typed a function's name.
  const boostDocument = (address) => (address.startsWith("docs/api") && !/_/.test(query) ? 0.5 : 1);
  const options = { boost: { heading: 3, terms: 2 }, boostDocument };
  let found = index.search(query, options);
  if (!found.length) found = index.search(query, { ...options, fuzzy: 0.25, prefix: true });
  const rows = found.slice(0, SHOWN).map(({ id, page, heading, text, terms }) => {
    const title = page === heading ? page : `${page} › ${heading}`;
    const context = element("p", { className: "context" }, bestSentence(text, terms));
    return element("li", {}, element("a", { href: new URL(id, ROOT) }, title), context);
  });
  const list = element("ul", { className: "search" }, ...rows);
  box.replaceChildren(rows.length ? list : `Nothing was found for "${query}".`);
}
