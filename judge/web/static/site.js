// Everything here improves on a page that also works without it.
"use strict";

const $ = (selector, root = document) => root.querySelector(selector);
const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));
const AS_JSON = { Accept: "application/json" };

// Live parts of a page

let newestFetch = 0;

/** Fetch this page again, and replace its `data-live` parts where they have changed. */
async function refresh() {
  const mine = ++newestFetch;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || mine !== newestFetch) return;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.outerHTML === (part.source ?? part.outerHTML)) continue;
    const hadFocus = part.contains(document.activeElement);
    if (hadFocus && "refresh" in part.dataset) continue;
    fresh.source = fresh.outerHTML;
    fresh.querySelectorAll("noscript").forEach((each) => each.remove());
    part.replaceWith(fresh);
    if (hadFocus) fresh.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

let newestWatch = 0;

/** Ask how an attempt is going until it is judged: often at first, and seldom in a long queue. */
async function watch(address, stamp) {
  const mine = ++newestWatch, started = Date.now();
  while (stamp !== "done" && mine === newestWatch) {
    let pause = Math.min(Math.max((Date.now() - started) / 4000, 0.05), 2);
    try {
      const response = await fetch(address, { headers: AS_JSON });
      if (response.status < 500 && !response.ok) return;
      const progress = await response.json();
      if (progress.stamp !== stamp) await refresh();
      stamp = progress.stamp;
      pause = Math.max(pause, progress.poll_seconds);
      note(progress.ahead ? `${progress.ahead} ahead in the queue` : "");
    } catch {
      note("It is handed in. Waiting for the server to answer");
    }
    await sleep(pause);
  }
}

function note(text) {
  const place = $("[data-ahead]");
  if (place) place.textContent = text && ` · ${text}`;
}

async function keepRefreshing() {
  while ($("[data-refresh]")) {
    await sleep(2);
    if (!document.hidden) await refresh().catch(() => {});
  }
}

function announce() {
  const heading = $("#result > header");
  if (heading) $("#announcer").textContent = `${$("h2", heading).textContent} ${$(".points", heading)?.textContent ?? ""}`;
}

// Code

/** Colour listings with the editor's tokenizer. Their text stays text. */
function colourListings() {
  for (const listing of document.querySelectorAll(".listing:not(.coloured)")) {
    listing.classList.add("coloured");
    const { Mode } = ace.require(`ace/mode/${listing.dataset.language}`);
    const tokenizer = new Mode().getTokenizer();
    let state = "start";
    for (const line of listing.querySelectorAll("[data-line]")) {
      const read = tokenizer.getLineTokens(line.textContent.slice(0, -1), state);
      state = read.state;
      const spans = read.tokens.map(({ type, value }) =>
        Object.assign(document.createElement("span"), {
          className: type.replace(/(^|\.)/g, " ace_").trim(),
          textContent: value,
        }));
      line.replaceChildren(...spans, "\n");
    }
  }
}

/** A private window may refuse storage, which costs only the draft. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const saveDraft = (key, draft) => withStorage((storage) => storage.setItem(key, JSON.stringify(draft)) ?? true);

function startEditor(form) {
  const { code, language, file } = form.elements, key = form.dataset.draft;
  const draft = withStorage((storage) => JSON.parse(storage.getItem(key)));
  language.value = draft?.language ?? language.value;
  code.hidden = true;
  for (const id of ["editor", "start-over", "keys"]) $(`#${id}`).hidden = false;

  const editor = ace.edit("editor", {
    value: draft?.code ?? code.defaultValue,
    mode: `ace/mode/${language.value}`,
    wrap: true,
    useWorker: false,
    showFoldWidgets: false,
    showPrintMargin: false,
    displayIndentGuides: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Your answer",
  });
  editor.renderer.setScrollMargin(8, 8);
  $("#editor .ace_gutter").tabIndex = -1;  // It has nothing to operate.
  // These would fetch parts of Ace that the site does not have, and hide the browser's own search.
  editor.commands.removeCommands(["find", "replace", "gotoline", "showSettingsMenu", "openCommandPalette", "goToNextError", "goToPreviousError"]);
  editor.commands.addCommand({ name: "submit", bindKey: "Ctrl-Enter|Command-Enter", exec: () => $("#send").click() });

  const save = () => {
    const isSaved = saveDraft(key, { code: editor.getValue(), language: language.value });
    $("#saved").textContent = isSaved ? "Draft saved in this browser" : "";
  };
  editor.on("change", save);
  language.addEventListener("change", () => {
    editor.session.setMode(`ace/mode/${language.value}`);
    save();
  });
  $("#start-over").addEventListener("click", () => {
    if (!confirm("Put the starter back in place of your draft?")) return;
    language.value = "python";
    language.dispatchEvent(new Event("change"));
    editor.setValue(code.dataset.starter, -1);
  });
  markFailingLine(editor);
  takeFiles(form, file);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    code.value = editor.getValue();
    submit(form);
  });
}

/** Mark the line in the editor for as long as it holds the code that failed. */
function markFailingLine(editor) {
  const session = editor.session;
  let unmark = () => {};
  const mark = () => {
    unmark();
    const failed = $("#result .listing .failed");
    if (!failed) return;
    const lines = [...failed.parentElement.children];
    const isSame = (line) => session.getLine(line.dataset.line - 1).trimEnd() === line.textContent.trimEnd();
    if (!lines.every(isSame)) return;
    const row = failed.dataset.line - 1;
    const marker = session.addMarker(new ace.Range(row, 0, row, 1), "failed-line", "fullLine");
    session.addGutterDecoration(row, "failed-number");
    unmark = () => {
      session.removeMarker(marker);
      session.removeGutterDecoration(row, "failed-number");
    };
  };
  mark();
  editor.on("change", mark);
  document.addEventListener("refreshed", mark);
}

/** Files, chosen or dropped, are sent in place of the editor's text. */
function takeFiles(form, input) {
  const show = () => {
    const names = [...input.files].map((each) => each.name);
    $("#chosen span").textContent = names.join(", ");
    $("#chosen").hidden = !names.length;
    $("#keys").hidden = names.length > 0;
    $("#editor").classList.toggle("unused", names.length > 0);
  };
  const clear = () => {
    input.value = "";
    show();
  };
  input.addEventListener("change", show);
  $("#chosen button").addEventListener("click", clear);
  form.addEventListener("accepted", clear);
  for (const type of ["dragover", "dragleave", "drop"]) {
    form.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      form.classList.toggle("dropping", type === "dragover");
      if (type === "drop") input.files = event.dataTransfer.files;
      show();
    }, { capture: true });
  }
}

async function submit(form) {
  const button = $("#send"), problem = $("#problem");
  if (form.ariaBusy === "true") return;  // A double click must not cost two attempts.
  form.ariaBusy = "true";
  button.textContent = "Sending";
  problem.hidden = true;
  let answer;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form), headers: AS_JSON });
    answer = response.status === 413 && !response.headers.get("Content-Type")?.includes("json")
      ? { error: "That is too large to send." }
      : await response.json();
  } catch {
    answer = { error: "The server did not answer. Reload to see whether this arrived; your draft is kept." };
  }
  if (answer.error) {
    problem.textContent = answer.error;
    problem.hidden = false;
  } else {
    form.dispatchEvent(new Event("accepted"));
    await refresh().catch(() => {});
    $("#handout").open = false;
    $("#result").scrollIntoView({ block: "nearest", behavior: "smooth" });
    watch(answer.progress);
    await sleep(0.3);
  }
  button.textContent = "Submit";
  form.ariaBusy = "false";
}

// Start

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(`${question} Go on?`)) event.preventDefault();
});
document.addEventListener("click", async ({ target }) => {
  if (target.id === "sign-out") withStorage((storage) => storage.clear());
  if (target.id === "edit") {
    const listing = $("#files .listing");
    saveDraft(target.dataset.draft, { code: $("code", listing).textContent, language: listing.dataset.language });
  }
  if ("copy" in target.dataset) {
    await navigator.clipboard.writeText(target.previousElementSibling.value);
    target.textContent = "Copied";
  }
});
if (window.ace) {
  ace.config.set("useStrictCSP", true);
  colourListings();
  document.addEventListener("refreshed", colourListings);
  document.addEventListener("refreshed", announce);
}
if ($("#answer")) {
  startEditor($("#answer"));
  document.addEventListener("refreshed", () => ($("#send").disabled = Boolean($("#closed p"))));
}
if ($("[data-progress]")) watch($("#result").dataset.progress, $("#result").dataset.stamp);
keepRefreshing();
