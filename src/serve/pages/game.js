"use strict";

const GLYPHS = new Map([..."pnbrqk"].map((letter, index) => [letter, "♟♞♝♜♛♚"[index] + "\ufe0e"]));

/** How many moves have been played on the board. */
let shownPly = Number(location.hash.slice(1)) || 0;
/** Whether the board is at the last move, and so goes on with a game in play. */
let isAtEnd = false;

/** @returns {HTMLElement[]} the account of each position, from the start */
function accounts() {
  return [...document.querySelectorAll("[data-ply]")].filter((account) => account instanceof HTMLElement);
}

/**
 * Shows the position after so many moves, or the nearest that there is.
 * @param {number} wanted
 */
function showPly(wanted) {
  const [game, all] = [document.getElementById("game"), accounts()];
  if (!game) {
    return;
  }
  shownPly = Math.max(0, Math.min(Math.round(wanted), all.length - 1));
  isAtEnd = shownPly > 0 && shownPly === all.length - 1;
  all.forEach((account, ply) => (account.hidden = ply !== shownPly));
  const { pieces = game.dataset.pieces ?? "", ends = "", engine = "" } = all[shownPly].dataset;
  game.querySelectorAll(".board span").forEach((square, index) => {
    const [letter, name] = [pieces[index], square.getAttribute("data-square") ?? ""];
    square.textContent = GLYPHS.get(letter.toLowerCase()) ?? "";
    square.classList.toggle("white", letter !== letter.toLowerCase());
    square.classList.toggle("moved", ends.includes(name));
    square.classList.toggle("engine", engine.includes(name));
  });
  const list = game.querySelector(".moves");
  game.querySelectorAll(".moves button").forEach((move, index) => {
    move.setAttribute("aria-current", String(index + 1 === shownPly));
    if (index + 1 === shownPly && list && move instanceof HTMLElement) {
      list.scrollTop += move.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
    }
  });
  const [left, right] = [Number(game.dataset.left), Number(game.dataset.right)];
  game.style.setProperty("--cursor", `${100 * (left + ((right - left) * shownPly) / Math.max(1, all.length - 1))}%`);
  history.replaceState(null, "", `#${shownPly}`);
}

/**
 * @param {string} step a key's name, or a button's id
 * @returns {number | undefined} the ply that it leads to
 */
function plyAfter(step) {
  const [back, forward] = [shownPly - 1, shownPly + 1];
  const keys = { Home: 0, ArrowLeft: back, ArrowRight: forward, End: Infinity };
  const buttons = { "step-first": 0, "step-back": back, "step-forward": forward, "step-last": Infinity };
  return new Map(Object.entries({ ...keys, ...buttons })).get(step);
}

document.addEventListener("keydown", (press) => {
  const ply = press.altKey || press.ctrlKey || press.metaKey ? undefined : plyAfter(press.key);
  if (ply !== undefined) {
    press.preventDefault();
    showPly(ply);
  }
});

document.addEventListener("click", ({ target, clientX }) => {
  const game = document.getElementById("game");
  if (!(target instanceof Element) || !game) {
    return;
  }
  const [move, plot] = [target.closest("[data-to]"), target.closest(".along")?.getBoundingClientRect()];
  if (plot) {
    const [left, right] = [Number(game.dataset.left), Number(game.dataset.right)];
    showPly((((clientX - plot.left) / plot.width - left) / (right - left)) * (accounts().length - 1));
  } else if (move || plyAfter(target.id) !== undefined) {
    showPly(plyAfter(target.id) ?? Number(move?.getAttribute("data-to")));
  }
});

document.addEventListener("refreshed", () => showPly(isAtEnd ? Infinity : shownPly));
showPly(shownPly);
