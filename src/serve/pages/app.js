"use strict";

const POLL_MS = 1000;
const LOST = "Touchstone is not answering. If it was closed, start it again: nothing is lost, and it opens a new tab.";
/** @type {Record<number, string>} */
const REFUSALS = { 403: "Touchstone has been started again. Use the tab that it opened.", 404: "This event has been deleted." };

/**
 * Each part that is kept up to date, as the server last sent it, by its id.
 * @type {Map<string, string>}
 */
const sent = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));
let revision = Number(document.body.dataset.revision);
let hasQuit = false;

/**
 * Shows a message about the whole page, or hides it.
 * @param {string} text
 */
function notify(text) {
  const notice = document.getElementById("notice");
  if (notice && notice.textContent !== text) {
    notice.textContent = text;
    notice.hidden = !text;
  }
}

/**
 * @param {Element} part
 * @returns {boolean} whether the user is filling in something there
 */
function isInUse(part) {
  const isChanged = (/** @type {Element} */ field) =>
    (field instanceof HTMLInputElement && field.checked !== field.defaultChecked) ||
    ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== field.defaultValue);
  const hasFocus = part.contains(document.activeElement) && document.activeElement?.matches("input, select, textarea");
  return hasFocus || [...part.querySelectorAll("input, textarea")].some(isChanged);
}

/**
 * Replaces the parts that have changed, and keeps the focus and whatever is unfolded.
 * @param {string} html
 * @param {boolean} isAsked whether the user has just asked for a change, and so is done with their form
 * @returns {boolean} whether every part is now up to date
 */
function replaceParts(html, isAsked) {
  const [focused, unfolded] = [document.activeElement?.id, [...document.querySelectorAll("details[open]")]];
  let [isWhole, isChanged] = [true, false];
  for (const fresh of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    if (old && sent.get(fresh.id) !== fresh.outerHTML) {
      if (!isAsked && isInUse(old)) {
        isWhole = false;
        continue;
      }
      sent.set(fresh.id, fresh.outerHTML);
      old.replaceWith(fresh);
      isChanged ||= !fresh.id.startsWith("status");
    }
  }
  unfolded.forEach((old) => document.getElementById(old.id)?.setAttribute("open", ""));
  if (isChanged) {
    document.dispatchEvent(new Event("refreshed"));
  }
  if (focused && document.activeElement?.id !== focused) {
    document.getElementById(focused)?.focus({ preventScroll: true });
  }
  return isWhole;
}

/**
 * Brings the page up to date.
 * @param {boolean} isAsked
 */
async function refresh(isAsked) {
  try {
    const answer = await fetch(document.body.dataset.status ?? "");
    if (!answer.ok) {
      return notify(REFUSALS[answer.status] ?? "This page cannot be kept up to date. Load it again to see why.");
    }
    const status = await answer.json();
    replaceParts(status.html, isAsked);
    if (isAsked || (status.revision !== revision && [...sent.keys()].some((id) => !id.startsWith("status")))) {
      const page = await fetch(location.href);
      if (!page.ok) {
        return notify("Something has changed, and this page is out of date. Go back to the page before it.");
      }
      revision = replaceParts(await page.text(), isAsked) ? status.revision : revision;
    }
    notify("");
  } catch {
    notify(hasQuit ? "Touchstone has quit. You can close this tab." : LOST);
  }
}

/**
 * Shows a message at a form, in place of any earlier one.
 * @param {HTMLFormElement} form
 * @param {string} text
 * @param {boolean} isError
 */
function say(form, text, isError) {
  form.querySelector(".said")?.remove();
  if (text) {
    const line = Object.assign(document.createElement("p"), { className: `said ${isError ? "error" : "note"}`, textContent: text });
    line.setAttribute("role", isError ? "alert" : "status");
    form.append(line);
  }
}

/**
 * @typedef {{to?: string, event?: string, error?: string, has_quit?: boolean}} Answer
 * @param {string} address
 * @param {BodyInit} body
 * @returns {Promise<Answer>}
 */
async function post(address, body) {
  try {
    return await (await fetch(address, { method: "POST", body })).json();
  } catch {
    return { error: LOST };
  }
}

/**
 * Goes to a page or, if it is this one, brings it up to date.
 * @param {string | undefined} to
 */
async function goTo(to) {
  if (to && to !== location.pathname + location.search) {
    location.assign(to);
  } else {
    await refresh(true);
  }
}

document.addEventListener("submit", async (submission) => {
  const form = submission.target;
  if (form instanceof HTMLFormElement && form.method === "get") {
    return;
  }
  submission.preventDefault();
  if (!(form instanceof HTMLFormElement) || form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    return;
  }
  form.ariaBusy = "true";
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const answer = await post(form.action, new URLSearchParams(fields));
  form.ariaBusy = null;
  say(form, answer.error ?? form.dataset.done ?? "", Boolean(answer.error));
  if (answer.has_quit) {
    hasQuit = true;
    document.querySelector(".status")?.remove();
    notify("Touchstone has quit. You can close this tab.");
  } else if (!answer.error) {
    if (!form.dataset.done) {
      form.reset();
    }
    await goTo(answer.to);
  }
});

/**
 * Sends files one by one. Without an event, the first makes one and the others join it.
 * @param {File[]} files
 */
async function upload(files) {
  const form = document.getElementById("upload");
  if (!(form instanceof HTMLFormElement) || form.ariaBusy) {
    return;
  }
  const most = Number(form.dataset.mostBytes);
  /** @type {string[]} */
  const errors = [];
  /** @type {Answer} */
  let last = { event: form.dataset.event };
  form.ariaBusy = "true";
  for (const file of files.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }))) {
    say(form, `Reading ${file.name}…`, false);
    const isReadable = await file.slice(0, 1).arrayBuffer().then(() => true, () => false);
    const refusal = !isReadable ? `${file.name} cannot be read. For a folder, choose “watch a folder”.` : file.size > most ? `${file.name} is larger than the limit of ${most >> 20} MiB.` : "";
    const answer = refusal ? { error: refusal } : await post(`${form.action}?${new URLSearchParams({ event: last.event ?? "", file: file.name })}`, file);
    if (answer.error) {
      errors.push(answer.error);
    } else {
      last = answer;
    }
  }
  form.ariaBusy = null;
  form.reset();
  say(form, errors.join(" ") || "Added.", errors.length > 0);
  if (last.to && last.to !== location.pathname) {
    // The next page must still tell of the files that were refused.
    sessionStorage.setItem("refused", errors.join(" "));
  }
  await goTo(last.to);
}

document.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && target.files && upload([...target.files]));
document.addEventListener("click", ({ target }) => target instanceof Element && target.id === "print" && print());
document.addEventListener("dragover", (drag) => {
  drag.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (drop) => {
  document.body.classList.remove("dragging");
  if (drop.dataTransfer?.files.length) {
    drop.preventDefault();
    if (!document.getElementById("upload")) {
      alert("To add files, drop them on the Events page or on an event's Check page.");
    }
    upload([...drop.dataTransfer.files]);
  }
});

function tellOfRefusedFiles() {
  const [form, refused] = [document.getElementById("upload"), sessionStorage.getItem("refused")];
  sessionStorage.removeItem("refused");
  if (form instanceof HTMLFormElement && refused) {
    say(form, refused, true);
    form.scrollIntoView({ block: "center" });
  }
}

async function keepUpToDate() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden && !hasQuit) {
      await refresh(false);
    }
  }
}

tellOfRefusedFiles();
keepUpToDate();
