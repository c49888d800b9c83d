"use strict";

/**
 * Orders two cells by number or by name. A missing number goes last, whichever the direction.
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @param {number} direction 1 for ascending, -1 for descending
 * @returns {number}
 */
function compareCells(a, b, direction) {
  const [x, y] = [a.textContent ?? "", b.textContent ?? ""];
  if (a.classList.contains("text")) {
    return direction * x.localeCompare(y);
  }
  const [first, second] = [parseFloat(x), parseFloat(y)];
  const missing = Number(Number.isNaN(first)) - Number(Number.isNaN(second));
  return missing || direction * (first - second) || 0;
}

/**
 * @param {string} text
 * @returns {string} the text without case or accents
 */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * The column and direction by which each table is sorted, by its id. This outlasts a table that is replaced.
 * @type {Map<string, [number, number]>}
 */
const sortings = new Map();

/** Sorts each table as was last asked, and hides the rows that its search box rules out. */
function arrangeTables() {
  for (const table of document.querySelectorAll("table")) {
    const sorting = sortings.get(table.id);
    if (sorting && table.classList.contains("sortable")) {
      const [column, direction] = sorting;
      [...table.rows[0].cells].forEach((heading) => heading.removeAttribute("aria-sort"));
      table.rows[0].cells[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
    }
    const search = document.getElementById(`${table.id}-search`);
    if (search instanceof HTMLInputElement) {
      const words = folded(search.value).split(/[\s,]+/);
      const rows = [...table.tBodies[0].rows];
      rows.forEach((row) => (row.hidden = !words.every((word) => folded(row.dataset.search ?? "").includes(word))));
      document.getElementById(`${table.id}-none`)?.toggleAttribute("hidden", rows.some((row) => !row.hidden));
    }
  }
}

document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element ? target.closest(".sortable thead button")?.closest("th") : null;
  const table = heading?.closest("table");
  if (heading && table) {
    sortings.set(table.id, [heading.cellIndex, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1]);
    arrangeTables();
  }
});
document.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && target.type === "search" && arrangeTables());
document.addEventListener("refreshed", arrangeTables);
