// Runs in the browser, inlined as it is. It writes no markup: the page's policy forbids that.

/** @param {HTMLElement} button */
function wireTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    show();
  });
  system.addEventListener("change", show);
  show();
}

/** @param {HTMLElement} card */
function wireCopy(card) {
  const [link, status] = [card.querySelector("a[download]"), card.querySelector("output")];
  if (!(link instanceof HTMLAnchorElement) || !status) return;
  card.querySelector(".copy")?.addEventListener("click", () => {
    const bytes = Uint8Array.from(atob(link.href.split(",")[1] ?? ""), (byte) => byte.charCodeAt(0));
    navigator.clipboard.writeText(new TextDecoder().decode(bytes)).then(
      () => status.replaceChildren("Copied."),
      () => status.replaceChildren("The browser does not allow copying here. Download the patch."),
    );
  });
}

/**
 * The address holds the open task and the filter, as `#task=ID&show=RESULT&find=WORDS`.
 * @param {HTMLTableElement} grid
 * @param {HTMLFormElement} form
 */
function wireGrid(grid, form) {
  const tasks = [...grid.tBodies].map((body) => ({
    body,
    id: new URLSearchParams(body.id).get("task"),
    terms: (body.dataset.terms ?? "").toLowerCase(),
  }));
  const search = /** @type {HTMLInputElement} */ (form.querySelector("#search"));
  const shown = /** @type {HTMLOutputElement} */ (form.querySelector("#shown"));
  const show = /** @type {RadioNodeList} */ (form.elements.namedItem("show"));
  const total = shown.value;

  /** @param {string | null} [kept] A task that a link led to is shown whatever the filter. */
  function filter(kept) {
    const wanted = search.value.toLowerCase().split(/\s+/);
    for (const { body, id, terms } of tasks) {
      const matches = wanted.every((word) => terms.includes(word)) && ["all", body.dataset.result].includes(show.value);
      body.hidden = !matches && id !== kept;
    }
    const count = tasks.filter(({ body }) => !body.hidden).length;
    shown.value = count === tasks.length ? total : `${count.toLocaleString("en-US")} of ${total}`;
  }

  /** @param {string | null | undefined} task */
  function addressOf(task) {
    const parts = { task, show: show.value === "all" ? "" : show.value, find: search.value };
    const given = Object.entries(parts).flatMap(([key, value]) => (value ? `${key}=${encodeURIComponent(value)}` : []));
    return `#${given.join("&") || "tasks"}`;
  }

  /** @param {string} hash */
  const partsOf = (hash) => new URLSearchParams(hash.slice(1));

  function followAddress() {
    const parts = partsOf(location.hash);
    if (!["task", "show", "find"].some((key) => parts.has(key))) return;
    show.value = parts.get("show") ?? "all";
    search.value = parts.get("find") ?? "";
    filter(parts.get("task"));
    for (const { body, id } of tasks) {
      body.querySelector("button")?.setAttribute("aria-expanded", String(id === parts.get("task")));
    }
    const body = tasks.find(({ id }) => id === parts.get("task"))?.body;
    body?.querySelector("button")?.focus({ preventScroll: true });
    (body ?? form).scrollIntoView();
  }

  /** @param {KeyboardEvent} event */
  function moveByArrow(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !(event.target instanceof HTMLButtonElement)) return;
    const visible = tasks.map(({ body }) => body).filter((body) => !body.hidden);
    const current = event.target.closest("tbody");
    visible[visible.indexOf(/** @type {HTMLTableSectionElement} */ (current)) + step]?.querySelector("button")?.focus();
    event.preventDefault();
  }

  form.addEventListener("input", () => {
    filter();
    const task = tasks.find(({ id, body }) => id === partsOf(location.hash).get("task") && !body.hidden);
    history.replaceState(null, "", addressOf(task?.id));
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  grid.addEventListener("keydown", moveByArrow);
  grid.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const opens = target.getAttribute("aria-expanded") !== "true";
    target.setAttribute("aria-expanded", String(opens));
    history.replaceState(null, "", addressOf(opens ? tasks.find(({ body }) => body.contains(target))?.id : null));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });
  document.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || !partsOf(event.target.hash).has("task")) return;
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", addressOf(partsOf(event.target.hash).get("task")));
    followAddress();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

// Set before the body is parsed, so that the browser never lays out the panels that are folded.
document.documentElement.classList.add("live");

document.addEventListener("DOMContentLoaded", () => {
  const [theme, grid, form] = ["theme", "grid", "filters"].map((id) => document.getElementById(id));
  if (theme) wireTheme(theme);
  for (const card of document.querySelectorAll("article")) wireCopy(card);
  if (grid instanceof HTMLTableElement && form instanceof HTMLFormElement) wireGrid(grid, form);
});
