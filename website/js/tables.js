// A table that is wider than the page becomes a list of its rows, each cell under its heading.

export async function stackWideTables() {
  await new Promise((resolve) => addEventListener("load", resolve));
  await window.MathJax?.startup?.promise;
  for (const table of document.querySelectorAll("article table.table")) {
    const headings = [...table.querySelectorAll("thead th")].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.heading = headings[cell.cellIndex] ?? "";
    }
    const isWide = table.offsetWidth > table.parentElement.clientWidth + 1;
    table.classList.toggle("stacked", isWide);
  }
}
