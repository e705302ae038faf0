"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const linksOf = (element) => element.dataset.links.split(" ").filter(Boolean);
const itemsOf = (scroller) => all("[data-links]", scroller);

function counterparts(element, selector = "[data-links]") {
  const wanted = new Set(linksOf(element));
  return all(selector).filter((other) => linksOf(other).some((link) => wanted.has(link)));
}

// Choosing

// scrollIntoView would move the whole page as well.
function reveal(element, scroller) {
  const box = element.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.top + scroller.clientHeight) {
    scroller.scrollTop += box.top - view.top - view.height / 3;
  }
}

// By as little as possible, and only if the window can hold them all.
function bringIntoWindow(elements) {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const top = Math.min(...boxes.map((box) => box.top)) - 4;
  const bottom = Math.max(...boxes.map((box) => box.bottom)) + 4;
  const height = document.documentElement.clientHeight;
  if (bottom - top <= height) window.scrollBy(0, top < 0 ? top : Math.max(bottom - height, 0));
}

function choose(chosen) {
  for (const element of all(".chosen")) element.classList.remove("chosen");
  for (const element of [chosen, ...counterparts(chosen)]) element.classList.add("chosen");
  const shown = [chosen];
  for (const scroller of all(".scroller")) {
    const item = scroller.contains(chosen) ? chosen : scroller.querySelector(".chosen");
    if (!item) continue;
    makeTabStop(item, scroller);
    if (item !== chosen) reveal(item, scroller);
    if (item.matches(".line")) shown.push(item);
  }
  if (!chosen.matches("figure")) bringIntoWindow(shown);
}

function showPlot(line) {
  counterparts(line, "figure[data-links]")[0]?.scrollIntoView({ block: "center" });
}

function showJam() {
  const block = document.querySelector(".crowded");
  reveal(block, block.closest(".scroller"));
  bringIntoWindow([block]);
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
    reveal(next, scroller);
    bringIntoWindow([next]);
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
  for (const link of all(".to-plot")) link.remove();
  for (const figure of all("figure[data-links]")) {
    for (const line of counterparts(figure, "#deck [data-links]")) {
      const link = { className: "to-plot", href: "#charts", tabIndex: -1, ariaLabel: "its plot" };
      line.append(Object.assign(document.createElement("a"), link));
    }
  }
}

const runs = all("template").map((template) => [...template.content.children]);
runs.push(all("#headline, #figures, #report-text"));

document.querySelector("#runs select")?.addEventListener("change", ({ target: select }) => {
  for (const element of all(".chosen")) element.classList.remove("chosen");
  for (const part of runs[select.selectedIndex]) document.getElementById(part.id).replaceWith(part);
  equip();
});

equip();
