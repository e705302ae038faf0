"use strict";

const linked = [...document.querySelectorAll("[data-links]")];
const linksOf = (element) => element.dataset.links.split(" ").filter(Boolean);

// scrollIntoView would move the whole page as well.
function reveal(element, scroller) {
  const box = element.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom) {
    scroller.scrollTop += box.top - view.top - view.height / 3;
  }
}

function choose(event) {
  const chosen = event.target.closest("[data-links]");
  if (!chosen) return;
  const wanted = new Set(linksOf(chosen));
  for (const element of linked) {
    element.classList.toggle("chosen", linksOf(element).some((link) => wanted.has(link)));
  }
  for (const scroller of document.querySelectorAll(".scroller")) {
    const first = scroller.querySelector(".chosen");
    if (first && !scroller.contains(chosen)) reveal(first, scroller);
  }
}

document.addEventListener("click", choose);
document.addEventListener("focusin", choose);
