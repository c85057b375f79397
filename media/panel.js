// The script of every Belay view. The extension draws the markup; this swaps it in and reports what the user does.
const vscode = acquireVsCodeApi();
const main = document.querySelector("main");

function report(element) {
  vscode.postMessage({ action: element.dataset.action, value: element.dataset.value ?? element.value });
}

function draw(regions) {
  const focused = document.activeElement?.dataset;
  const ids = regions.map(({ id }) => id);
  for (const old of [...main.children]) if (!ids.includes(old.id)) old.remove();
  for (const [index, { id, markup }] of regions.entries()) {
    const region = document.getElementById(id) ?? Object.assign(document.createElement("div"), { id });
    if (main.children[index] !== region) main.insertBefore(region, main.children[index] ?? null);
    if (markup !== undefined) region.innerHTML = markup;
  }
  if (focused?.action && document.activeElement === document.body && document.hasFocus()) {
    const isSame = ({ dataset }) => dataset.action === focused.action && dataset.value === focused.value;
    [...main.querySelectorAll("[data-action]")].find(isSame)?.focus({ preventScroll: true });
  }
  tick();
}

function tick() {
  for (const clock of main.querySelectorAll("[data-since]")) {
    const { since, until } = clock.dataset;
    const seconds = Math.max(0, Math.round(((Number(until) || Date.now()) - Number(since)) / 1000));
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}

/** Lights up the arrows that start or end at a row. */
function trace(event) {
  const row = event.target.closest?.("[data-row]")?.dataset.row;
  for (const lit of main.querySelectorAll(".lit")) lit.classList.remove("lit");
  for (const arrow of main.querySelectorAll(`[data-rows~="${row}"]`)) arrow.classList.add("lit");
}

/** The rows are one stop for Tab, and the arrow keys move among them. */
function moveAmongRows(event) {
  const rows = [...main.querySelectorAll("[data-row]")];
  const at = rows.indexOf(event.target);
  const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -rows.length, End: rows.length };
  if (at < 0 || !(event.key in steps)) return;
  event.preventDefault();
  const next = rows[Math.max(0, Math.min(rows.length - 1, at + steps[event.key]))];
  for (const row of rows) row.tabIndex = row === next ? 0 : -1;
  next.focus();
}

main.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button[data-action]");
  // The second half of a double click would hit whichever button has taken the place of the first.
  if (button && clicks < 2) report(button);
});
main.addEventListener("change", ({ target }) => report(target));
main.addEventListener("keydown", moveAmongRows);
main.addEventListener("focusin", trace);
main.addEventListener("mouseover", trace);
window.addEventListener("message", ({ data: { regions, state } }) => {
  vscode.setState(state);
  draw(regions);
});
setInterval(tick, 1000);
vscode.postMessage({ action: "loaded" });
