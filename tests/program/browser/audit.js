"use strict";
/* exported audit */

/**
 * WCAG's relative luminance.
 * @param {string} color as `rgb(r, g, b)`
 * @returns {number}
 */
function luminance(color) {
  const linear = (color.match(/[\d.]+/g) ?? []).map((part) => Number(part) / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/**
 * @param {Element | null} element
 * @returns {string} the colour behind it
 */
function backdrop(element) {
  const color = element ? getComputedStyle(element).backgroundColor : "rgb(255, 255, 255)";
  return element && color === "rgba(0, 0, 0, 0)" ? backdrop(element.parentElement) : color;
}

/** @returns {string[]} whatever on this page is hard to read, to reach or to name, or comes from elsewhere */
function audit() {
  const faults = [];
  const shown = [...document.querySelectorAll("body *")].filter((element) => element.getClientRects().length > 0);
  for (const element of shown.filter((element) => !element.closest("svg, .board, .skip, [aria-busy]"))) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const [ink, paper] = [getComputedStyle(element).color, backdrop(element)].map((color) => luminance(color) + 0.05);
    if (hasText && Math.max(ink / paper, paper / ink) < 4.5) {
      faults.push(`too little contrast: ${element.outerHTML.slice(0, 80)}`);
    }
    const isField = element instanceof HTMLInputElement || element instanceof HTMLSelectElement;
    const isNamed = element.ariaLabel || (isField ? element.labels?.length : element.textContent?.trim());
    if ((isField || element.matches("a, button, progress")) && !isNamed) {
      faults.push(`no name: ${element.outerHTML.slice(0, 80)}`);
    }
  }
  const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
  faults.push(...ids.filter((id, index) => ids.indexOf(id) !== index).map((id) => `the id ${id} twice`));
  const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
  faults.push(...loaded.filter((address) => !address.startsWith(`${location.origin}/`)).map((address) => `loads ${address}`));
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) {
    faults.push("wider than the window");
  }
  if (document.querySelectorAll("h1").length !== 1) {
    faults.push("not one main heading");
  }
  if (document.querySelector("[data-live], form") && /\s--[a-z]/.test([...document.querySelectorAll("p, li")].map((text) => text.textContent).join(" "))) {
    faults.push("advises a flag of the command line");
  }
  return faults;
}
