"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const linksOf = (element) => element.dataset.links.split(" ").filter(Boolean);
const PLOT = "figure[data-links]";
const itemsOf = (scroller) => all("[data-links]", scroller);

function counterparts(element, selector = "[data-links]", root = document) {
  const wanted = new Set(linksOf(element));
  return all(selector, root).filter((other) => linksOf(other).some((link) => wanted.has(link)));
}

// Choosing

const LEAST_ROOM = 80; // pixels of a pane that are worth scrolling in

// Into the part of the pane that the window shows. scrollIntoView would move the whole page.
function reveal(element, scroller) {
  const box = element.getBoundingClientRect();
  const pane = scroller.getBoundingClientRect();
  let top = scroller.querySelector(".heading")?.getBoundingClientRect().bottom ?? pane.top;
  let bottom = pane.top + scroller.clientHeight;
  const seen = [Math.max(top, 0), Math.min(bottom, document.documentElement.clientHeight)];
  if (seen[1] - seen[0] >= LEAST_ROOM) [top, bottom] = seen;
  if (box.top < top || box.bottom > bottom) scroller.scrollTop += box.top - top - (bottom - top) / 3;
}

// By as little as possible, and only if the window can hold them all.
function bringIntoWindow(elements) {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const top = Math.min(...boxes.map((box) => box.top)) - 4;
  const bottom = Math.max(...boxes.map((box) => box.bottom)) + 4;
  const height = document.documentElement.clientHeight;
  if (bottom - top <= height) window.scrollBy(0, top < 0 ? top : Math.max(bottom - height, 0));
}

// Gives a deck line, Python line or block, and its counterparts, the class `style`, which all others
// lose, and keeps one in each pane in view. Returns those. With null it only takes the marks off.
function mark(element, style = "chosen", movesWindow = true) {
  for (const other of all(`.${style}`)) other.classList.remove(style);
  if (!element) return [];
  const marked = [element, ...counterparts(element)];
  for (const other of marked) other.classList.add(style);
  const shown = [];
  for (const scroller of all(".scroller")) {
    const item = marked.find((other) => scroller.contains(other));
    if (!item) continue;
    reveal(item, scroller);
    shown.push(item);
  }
  const headings = shown.flatMap((item) => all(".heading", item.closest(".scroller")));
  if (movesWindow && shown.length) bringIntoWindow([...shown, ...headings]);
  return shown;
}

function choose(chosen) {
  for (const line of all(".codeless")) line.classList.remove("codeless");
  if (!counterparts(chosen, "#python [data-links]").length) {
    for (const line of counterparts(chosen, "#deck [data-links]")) line.classList.add("codeless");
  }
  for (const item of mark(chosen, "chosen", !chosen.matches("figure"))) {
    makeTabStop(item, item.closest(".scroller"));
  }
}

// A definition that does not hold in the START on show has its plot in another.
function showPlot(line) {
  const index = runWithPlot(line);
  if (index < 0) return;
  if (!counterparts(line, PLOT).length) {
    const select = document.querySelector("#runs select");
    select.selectedIndex = index;
    select.dispatchEvent(new Event("change", { bubbles: true }));
    choose(line);
  }
  counterparts(line, PLOT)[0].scrollIntoView({ block: "center" });
}

function runWithPlot(line) {
  return runs.findLastIndex((parts) => parts.some((part) => counterparts(line, PLOT, part).length));
}

// Each time, the next of its blocks.
function showJam() {
  const crowded = all(".crowded");
  const block = crowded[(crowded.findIndex((each) => each.matches(".chosen")) + 1) % crowded.length];
  block.focus({ preventScroll: true });
  choose(block);
}

document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-links]");
  if (chosen) choose(chosen);
  if (event.target.closest("a")) event.preventDefault();
  if (event.target.matches("#pile-up")) showJam();
  if (event.target.matches(".to-plot")) showPlot(chosen);
});

// The keyboard: one Tab stop in each pane, and arrows within it

function makeTabStop(item, scroller) {
  for (const stop of all('[tabindex="0"]', scroller)) stop.tabIndex = -1;
  item.tabIndex = 0;
}

const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

document.addEventListener("keydown", (event) => {
  const item = event.target.closest(".scroller [data-links]");
  if (!item || event.altKey || event.metaKey) return;
  if (event.key === "Enter") {
    choose(item);
    showPlot(item);
  } else if (event.key in STEPS) {
    event.preventDefault();
    const scroller = item.closest(".scroller");
    const items = itemsOf(scroller);
    const index = items.indexOf(item) + STEPS[event.key];
    const next = items[Math.max(0, Math.min(index, items.length - 1))];
    next.focus({ preventScroll: true });
    choose(next);
  }
});

// Copying

document.querySelector("#copy").addEventListener("click", async ({ target: button }) => {
  const lines = all('#python .line:not([data-number=""])');
  try {
    await navigator.clipboard.writeText(lines.map((line) => `${line.textContent}\n`).join(""));
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(document.querySelector("#python .code"));
    button.textContent = "Selected: press Ctrl+C";
  }
  setTimeout(() => (button.textContent = "Copy"), 3000);
});

// Showing one START's figures

function equip() {
  for (const scroller of all(".scroller")) {
    const items = itemsOf(scroller);
    for (const item of items) if (!item.hasAttribute("tabindex")) item.tabIndex = -1;
    const first = scroller.querySelector(".chosen, .crowded") ?? items[0];
    makeTabStop(first ?? scroller, scroller);
  }
}

const runs = all("template").map((template) => [...template.content.children]);
runs.push(all("#headline, #figures, #report-text"));

const plots = runs.flat().flatMap((part) => all(PLOT, part));
for (const line of new Set(plots.flatMap((plot) => counterparts(plot, "#deck [data-links]")))) {
  const link = { className: "to-plot", href: "#charts", tabIndex: -1, ariaLabel: "its plot" };
  line.append(Object.assign(document.createElement("a"), link));
}

document.querySelector("#runs select")?.addEventListener("change", ({ target: select }) => {
  mark(null);
  for (const part of runs[select.selectedIndex]) document.getElementById(part.id).replaceWith(part);
  equip();
});

equip();
