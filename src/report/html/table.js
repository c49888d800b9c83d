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
 * The letters that Unicode does not take for another letter with an accent.
 * @type {Record<string, string>}
 */
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ə: "a", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/**
 * @param {string} text
 * @returns {string} the text without case or accents
 */
function folded(text) {
  return text.normalize("NFD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "").replace(/\p{L}/gu, (letter) => PLAIN[letter] ?? letter);
}

/**
 * What the reader has asked of the page's tables: the words to find, and the column and direction to sort by.
 * It is kept with this page's entry in the browser's history, so it outlasts both a table that is replaced and Back.
 * @typedef {{search: string, sorting?: [number, number]}} Arrangement
 * @returns {Arrangement}
 */
function arrangement() {
  return history.state?.arrangement ?? lastArrangement;
}

/**
 * For a link within the page, which makes an entry without a state.
 * @type {Arrangement}
 */
let lastArrangement = { search: "" };

/** @param {Partial<Arrangement>} change */
function rearrange(change) {
  history.replaceState({ arrangement: { ...arrangement(), ...change } }, "");
  arrangeTables();
}

/** Sorts each table as was last asked, and hides the rows that the search rules out. */
function arrangeTables() {
  const { search, sorting } = (lastArrangement = arrangement());
  const box = document.querySelector("input[type=search]");
  if (box instanceof HTMLInputElement && box.value !== search) {
    box.value = search;
  }
  const words = folded(search).split(/[\s,]+/);
  for (const table of [...document.querySelectorAll("table")].filter((table) => table.matches(".sortable"))) {
    const rows = [...table.tBodies[0].rows];
    if (sorting) {
      const [column, direction] = sorting;
      [...table.rows[0].cells].forEach((heading) => heading.removeAttribute("aria-sort"));
      table.rows[0].cells[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      table.tBodies[0].append(...rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
    }
    rows.forEach((row) => (row.hidden = !words.every((word) => folded(row.dataset.search ?? "").includes(word))));
    table.closest(".field-section")?.toggleAttribute("hidden", rows.every((row) => row.hidden));
  }
  const none = box && document.getElementById(box.id.replace("-search", "-none"));
  none?.toggleAttribute("hidden", Boolean(document.querySelector(".sortable tbody tr:not([hidden])")));
}

document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element ? target.closest(".sortable thead button")?.closest("th") : null;
  if (heading) {
    rearrange({ sorting: [heading.cellIndex, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1] });
  }
});
document.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && target.type === "search" && rearrange({ search: target.value }));
document.addEventListener("refreshed", arrangeTables);
window.addEventListener("pageshow", arrangeTables);
window.addEventListener("popstate", arrangeTables);
