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

for (const table of document.querySelectorAll("table")) {
  const headings = table.classList.contains("sortable") ? [...table.rows[0].cells] : [];
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
    });
  });
}
