// The list of findings: which one is shown, filters, search and keys.

const section = document.getElementById("findings");
if (section) browse();

function browse() {
  const index = section.querySelector(".index");
  const search = document.getElementById("search");
  const status = document.getElementById("filtered");
  const selects = [...section.querySelectorAll("select")];
  const findings = [...index.querySelectorAll("a")].map((link) => ({
    link,
    article: document.getElementById(link.hash.slice(1)),
  }));
  let current = null;
  /** The matrix cell that narrows the list: its name, and the numbers of its findings. */
  let cell = null;

  const listed = () => findings.filter(({ link }) => !link.hidden);
  const valuesOf = ({ link }, select) => link.dataset[select.dataset.facet]?.split("\n") ?? [];
  const isBesideList = () => index.getBoundingClientRect().right < innerWidth / 2;

  function textOf(finding) {
    const parts = "header, .rule, .attributes, .message, .facts";
    finding.text ??= [...finding.article.querySelectorAll(parts)]
      .map((part) => part.textContent)
      .join(" ")
      .toLowerCase();
    return finding.text;
  }

  function show(finding) {
    current?.article.classList.remove("current");
    current?.link.removeAttribute("aria-current");
    current = finding;
    document.getElementById("no-match").hidden = Boolean(finding);
    if (!finding) return;
    finding.article.classList.add("current");
    finding.link.setAttribute("aria-current", "true");
    // scrollIntoView would move the page as well.
    const { offsetTop, offsetHeight } = finding.link;
    const lowest = offsetTop + offsetHeight * 1.5 - index.clientHeight;
    index.scrollTop = Math.min(Math.max(index.scrollTop, lowest), offsetTop - offsetHeight);
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value);
    for (const finding of findings) {
      finding.link.hidden = !(
        (!cell || cell.numbers.has(finding.link.dataset.number)) &&
        chosen.every((select) => valuesOf(finding, select).includes(select.value)) &&
        words.every((word) => textOf(finding).includes(word))
      );
    }
    for (const group of index.children) {
      const count = group.querySelectorAll("a:not([hidden])").length;
      group.hidden = count === 0;
      group.querySelector("h2 span").textContent = count;
    }
    const shown = listed();
    status.hidden = !cell && !chosen.length && !words.length;
    status.firstElementChild.textContent =
      `${shown.length} of ${findings.length}` + (cell ? `, for ${cell.name}` : "");
    show(shown.includes(current) ? current : shown[0]);
  }

  function reset(toCell = null) {
    cell = toCell;
    for (const control of [search, ...selects]) control.value = "";
    filter();
  }

  function reveal() {
    if (isBesideList()) section.scrollIntoView();
    else current.article.scrollIntoView();
  }

  /** Shows a finding that was picked from the list, and leaves the page where it is if it can. */
  function pick(finding) {
    show(finding);
    if (!isBesideList() || finding.article.getBoundingClientRect().top < 0) reveal();
  }

  function followAddress() {
    const finding = findings.find(({ link }) => link.hash === location.hash);
    if (!finding) return;
    if (finding.link.hidden) reset();
    show(finding);
    reveal();
  }

  function onClick(event) {
    const link = event.target.closest("a[href^='#finding-']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.hash !== location.hash) history.pushState(null, "", link.hash);
    if (index.contains(link)) {
      pick(findings.find((finding) => finding.link === link));
    } else {
      const numbers = link.dataset.findings?.split(" ");
      if (numbers) reset({ name: link.dataset.cell, numbers: new Set(numbers) });
      followAddress();
    }
    // A click with no pointer is the Enter key, whose user goes on from the finding.
    if (event.detail === 0) current.article.focus({ preventScroll: true });
  }

  function step(by) {
    const shown = listed();
    const next = shown[shown.indexOf(current) + by];
    if (!next) return;
    history.replaceState(null, "", next.link.hash);
    pick(next);
    next.link.focus({ preventScroll: true });
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const steps = { j: 1, k: -1, ...(index.contains(event.target) && { ArrowDown: 1, ArrowUp: -1 }) };
    if (event.key === "Escape") reset();
    else if (event.target === search && event.key === "Enter") current?.link.focus();
    else if (event.target === search || selects.includes(event.target)) return;
    else if (event.key === "/") search.focus();
    else if (event.key in steps) step(steps[event.key]);
    else return;
    event.preventDefault();
  }

  const byName = new Intl.Collator("en", { numeric: true }).compare;
  for (const select of selects) {
    const values = [...new Set(findings.flatMap((finding) => valuesOf(finding, select)))];
    select.append(...values.sort(byName).map((value) => new Option(value, value)));
    select.hidden = values.length < 2;
  }
  section.classList.add("is-browsed");
  section.querySelector(".filters").addEventListener("input", filter);
  status.querySelector("button").addEventListener("click", () => reset());
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  show(findings[0]);
  followAddress();
}
