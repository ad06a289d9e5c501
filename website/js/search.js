// Adjusts Sphinx's search page, where `Search` and `Scorer` are its own.

const NOT_PROSE =
  ".onlyprint, .bd-header-article, .bd-sidebar-secondary, footer, .on-this-page, .cell, details, .explorer, .exercise, div.math, h1";

export function tidySearch() {
  if (typeof Search === "undefined") return;
  // A heading that holds the whole query beats one that holds a word of it.
  const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
  Scorer.score = ([, title, , , score]) => score + 100 * title.toLowerCase().includes(query);
  const { htmlToText } = Search;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const part of page.querySelectorAll(NOT_PROSE)) part.remove();
    for (const formula of page.querySelectorAll(".math")) {
      const source = formula.textContent.slice(2, -2);
      formula.textContent = /[\\{_^]/.test(source) ? "…" : source;
    }
    return htmlToText(page.documentElement.outerHTML, anchor);
  };
}
