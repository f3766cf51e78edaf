const table = document.querySelector("table");
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
let selected;

/** Row 0 holds the column letters and column 0 the row numbers, so neither can be selected. */
function select(row, column) {
  const cell = row > 0 && column > 0 && table.rows[row]?.cells[column];
  if (!cell) return;
  selected?.classList.remove("selected");
  selected = cell;
  cell.classList.add("selected");
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  document.getElementById("address").textContent = `${table.rows[0].cells[column].textContent}${row}`;
  document.getElementById("contents").textContent = cell.textContent;
}

table.addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  if (cell) select(cell.parentElement.rowIndex, cell.cellIndex);
});

table.addEventListener("change", ({ target: box }) => {
  const body = JSON.stringify({ email: box.value, sent: box.checked });
  fetch("/leads/mark", { method: "POST", headers: { "content-type": "application/json" }, body });
});

document.addEventListener("keydown", (event) => {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  select(selected.parentElement.rowIndex + move[0], selected.cellIndex + move[1]);
});

select(2, 1);
