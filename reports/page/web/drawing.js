// Lights the window of the output cell that is pointed at or has the focus. The attributes that it
// reads are described in drawing.hpp.

const OUTPUT_CELL = "td[data-window]";
const MARKS = ["lit", "tap", "winner", "pointed"];

function light(cell) {
  const drawing = cell.closest(".drawing");
  const number = cell.dataset.window;
  const working = drawing.querySelector(".workings").children[number];
  for (const element of drawing.querySelectorAll(MARKS.map((mark) => `.${mark}`).join())) {
    element.classList.remove(...MARKS);
  }
  for (const element of [working, ...drawing.querySelectorAll(`td[data-window="${number}"]`)]) {
    element.classList.add("lit");
  }
  const inputs = drawing.querySelectorAll(".input td");
  const { taps, winner, pointed } = working.dataset;
  for (const tap of taps?.split(" ") ?? []) inputs[tap].classList.add("tap");
  inputs[winner]?.classList.add("winner");
  inputs[pointed]?.classList.add("pointed");
  keepInView(drawing.querySelector(".winner") ?? drawing.querySelector(".tap"));
}

/** Scrolls a tensor that is wider than the screen, and nothing else. */
function keepInView(cell) {
  if (!cell) return;
  const scroller = cell.closest("figure > div");
  const box = cell.getBoundingClientRect();
  const { left, right } = scroller.getBoundingClientRect();
  if (box.left < left || box.right > right) scroller.scrollLeft += box.left - (left + right) / 2;
}

/** The cell that an arrow key leads to: along the drawing's order, or along a column. */
function neighbour(cell, key) {
  const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  if (!by) return undefined;
  const isVertical = key === "ArrowUp" || key === "ArrowDown";
  const cells = [...cell.closest("figure").querySelectorAll(OUTPUT_CELL)].filter(
    (other) => !isVertical || other.cellIndex === cell.cellIndex,
  );
  return cells[cells.indexOf(cell) + by] ?? cell;
}

function onPoint(event) {
  const cell = event.target.closest?.(OUTPUT_CELL);
  if (cell) light(cell);
}

function onKey(event) {
  if (!event.target.matches(OUTPUT_CELL) || event.altKey || event.metaKey) return;
  const next = neighbour(event.target, event.key);
  if (!next) return;
  event.preventDefault();
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

// Each tensor is one stop for the Tab key.
for (const figure of document.querySelectorAll(".answers figure")) {
  const cell = figure.querySelector("td.lit") ?? figure.querySelector(OUTPUT_CELL);
  if (cell) cell.tabIndex = 0;
}
// A drawing changes its size when it is shown.
const shown = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width > 0) target.querySelectorAll(".tap, td.lit").forEach(keepInView);
  }
});
for (const drawing of document.querySelectorAll(".drawing")) shown.observe(drawing);
document.addEventListener("pointerover", onPoint);
document.addEventListener("focusin", onPoint);
document.addEventListener("keydown", onKey);
