// The board. Issues' text reaches the page only through textContent, so it is never markup.

/**
 * @typedef {"open" | "in_progress" | "closed"} Status
 * @typedef {{id: number, title: string, priority: string, labels?: string[], assignee?: string, due?: string}} Card
 * @typedef {{status: Status, total: number, cards: Card[]}} Column
 * @typedef {{columns: Column[], labels: string[]}} Board
 */

/** @type {Record<Status, string>} */
const statusNames = { open: "Open", in_progress: "In progress", closed: "Closed" };

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const select = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @param {string} id */
const fromTemplate = (id) => /** @type {HTMLElement} */ (select("*", /** @type {HTMLTemplateElement} */ (select(id)).content).cloneNode(true));

const filters = {
  text: /** @type {HTMLInputElement} */ (select("#text")),
  min_priority: /** @type {HTMLSelectElement} */ (select("#priority")),
  label: /** @type {HTMLSelectElement} */ (select("#label")),
};

/** @type {Map<number, Status>} Where the person has moved each issue. */
const moves = new Map();
/** @type {{id: number, from: Status} | undefined} */
let dragged;
/** Counts the board's own requests, so that a late answer does not replace a newer one. */
let refreshes = 0;

const host = connectToHost({
  tool: "show_board",
  oninput(args) {
    listLabels([], String(args.label ?? ""));
    filters.text.value = String(args.text ?? "");
    const priority = String(args.min_priority).toLowerCase();
    filters.min_priority.value = [...filters.min_priority.options].some((option) => option.value === priority) ? priority : "";
  },
  onresult(board) {
    draw(/** @type {Board} */ (board));
    say("");
  },
  onerror: showError,
});

/** @type {(text: string, failed?: boolean) => void} */
function say(text, failed = false) {
  select("#message").textContent = text;
  select("#message").classList.toggle("failed", failed);
}

/** @param {Error} error */
function showError(error) {
  say(error.message, true);
}

async function refresh() {
  const turn = ++refreshes;
  const args = Object.entries(filters).map(([name, field]) => [name, field.value]);
  const board = await host.callTool("show_board", Object.fromEntries(args.filter(([, value]) => value !== "")));
  if (turn === refreshes) draw(/** @type {Board} */ (board));
}

/** @type {(id: number, status: Status) => Promise<void>} */
async function move(id, status) {
  await host.callTool("move_issue", { id, status });
  moves.set(id, status);
  void host.tellModel("On the board, the user moved " + [...moves].map(([id, to]) => `issue ${id} to ${to}`).join(", ") + ".");
  await refresh();
  say(`Moved #${id} to ${statusNames[status]}.`);
}

/** @type {(labels: string[], chosen: string) => void} */
function listLabels(labels, chosen) {
  const options = [...new Set([...labels, chosen])].filter((label) => label !== "").map((label) => new Option(label, label));
  filters.label.replaceChildren(new Option("Any label", ""), ...options);
  filters.label.value = chosen;
}

/** @param {Board} board */
function draw(board) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const focusedCard = focused?.closest(".card");
  listLabels(board.labels, filters.label.value);
  select("main").replaceChildren(...board.columns.map((column, i) => drawColumn(column, board.columns[i - 1], board.columns[i + 1])));

  // Keyboard focus follows a card, to the same button if it still has that one.
  if (focusedCard) {
    const card = document.getElementById(focusedCard.id);
    const button = card && (select(`[name="${focused?.getAttribute("name")}"]`, card) ?? select("button", card));
    (button ?? select("#refresh")).focus();
  }
}

/** @type {(column: Column, before?: Column, after?: Column) => HTMLElement} */
function drawColumn(column, before, after) {
  const section = fromTemplate("#column");
  section.dataset.status = column.status;
  section.ariaLabel = select(".name", section).textContent = statusNames[column.status];
  select(".total", section).textContent = String(column.total);
  select("ul", section).append(...column.cards.map((card) => drawCard(card, column.status, { back: before?.status, forward: after?.status })));
  const hidden = column.total - column.cards.length;
  select(".note", section).textContent = column.total === 0 ? "No issues" : hidden > 0 ? `${hidden} more. Filter to see them.` : "";

  section.ondragover = (event) => {
    if (!dragged || dragged.from === column.status) return;
    event.preventDefault(); // allows the drop
    section.classList.add("target");
  };
  section.ondragleave = () => section.classList.remove("target");
  section.ondrop = (event) => {
    event.preventDefault();
    section.classList.remove("target");
    if (dragged) move(dragged.id, column.status).catch(showError);
  };
  return section;
}

/** @type {(card: Card, status: Status, neighbours: Record<string, Status | undefined>) => HTMLElement} */
function drawCard(card, status, neighbours) {
  const item = fromTemplate("#card");
  item.id = `issue-${card.id}`;
  select(".title", item).textContent = card.title;
  select(".priority", item).textContent = item.dataset.priority = card.priority;
  select(".facts", item).textContent = [`#${card.id}`, card.assignee, card.due && `due\u00a0${card.due}`].filter(Boolean).join(" · ");
  for (const label of card.labels ?? []) {
    select(".tags", item).append(Object.assign(document.createElement("span"), { textContent: label, dir: "auto" }));
  }
  for (const [direction, to] of Object.entries(neighbours)) {
    const button = select(`[name="${direction}"]`, item);
    if (!to) {
      button.remove();
      continue;
    }
    button.title = button.ariaLabel = `Move #${card.id} to ${statusNames[to]}`;
    button.onclick = () => move(card.id, to).catch(showError);
  }
  item.ondragstart = () => (dragged = { id: card.id, from: status });
  item.ondragend = () => (dragged = undefined);
  return item;
}

const reload = () => refresh().then(() => say(""), showError);
let typing = 0;
filters.text.oninput = () => {
  window.clearTimeout(typing);
  typing = window.setTimeout(reload, 200); // a host may ask the person about each call
};
filters.min_priority.onchange = filters.label.onchange = select("#refresh").onclick = reload;
