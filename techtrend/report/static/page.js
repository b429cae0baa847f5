// The page is complete without this. It adds searching, sorting, exporting and the list of every patent family.
// Outside text only ever reaches the page as a text node.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (name, properties = {}, ...children) => {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
};
const button = (words, onclick) => make("button", { type: "button", onclick }, words);
const plain = (node) => node.textContent.replace(/\s+/g, " ").trim();
const counted = (count) => count.toLocaleString("en");
const collator = new Intl.Collator("en", { numeric: true });
const FAMILIES_A_PAGE = 12;

function compare(one, other) {
  return typeof one === "number" && typeof other === "number" ? one - other : collator.compare(one, other);
}

function download(name, headings, rows) {
  const synthetic = "synthetic" in document.body.dataset;
  if (synthetic) [headings, rows] = [[...headings, "Data"], rows.map((row) => [...row, "synthetic"])];
  // A spreadsheet would run a text cell that starts like a formula.
  const quoted = (text) => `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const line = (row) => row.map((cell) => (typeof cell === "number" ? cell : quoted(cell))).join(",") + "\r\n";
  const href = URL.createObjectURL(new Blob(["\ufeff", ...[headings, ...rows].map(line)], { type: "text/csv" }));
  make("a", { href, download: `${synthetic ? "synthetic-" : ""}${name}-${document.body.dataset.asOf}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Sorting, "show more" and export for a table. `source` says where its rows come from.
class Listing {
  constructor(table, source) {
    this.source = source;
    this.limit = Number(table.dataset.first) || source.limit || Infinity;
    this.headings = $$("thead th", table);
    this.headings.forEach((heading, column) => {
      if (heading.matches(".picture")) return;
      heading.append(make("button", { type: "button" }, ...heading.childNodes));
      heading.onclick = () => this.sort(heading, column);
    });
    this.count = make("span", { role: "status" });
    this.more = button("Show more", () => {
      this.limit += 100;
      this.draw();
    });
    const save = button("Export CSV", () => download(table.dataset.name, ...source.exported(this.rows)));
    table.closest(".table").append(make("div", { className: "tools" }, this.count, this.more, save));
  }

  sort(heading, column) {
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !heading.matches(".n");
    for (const other of this.headings) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    this.order = { column, sign: ascending ? 1 : -1 };
    this.show(this.rows, this.total);
  }

  show(rows, total) {
    if (this.order) {
      const { column, sign } = this.order;
      const keyed = rows.map((row) => [this.source.value(row, column), row]);
      keyed.sort(([one], [other]) => (one === "") - (other === "") || sign * compare(one, other));
      rows = keyed.map(([, row]) => row);
    }
    Object.assign(this, { rows, total });
    this.draw();
  }

  draw() {
    const [matching, shown] = [this.rows.length, Math.min(this.limit, this.rows.length)];
    this.source.draw(this.rows.slice(0, shown));
    this.more.hidden = shown === matching;
    const words = [];
    if (matching < this.total) words.push(`${counted(matching)} of ${counted(this.total)} match`);
    if (shown < matching) words.push(`showing ${counted(shown)}${words.length ? "" : ` of ${counted(matching)}`}`);
    this.count.textContent = words.join("; ").replace(/^s/, "S");
    this.count.hidden = !words.length;
  }
}

function renderedTable(table) {
  const rows = $$("tbody tr", table);
  const value = (row, column) => {
    const cell = row.cells[column];
    const exact = cell.dataset.value;
    return exact && cell.matches(".n") ? Number(exact) : (exact ?? plain(cell));
  };
  const listing = new Listing(table, {
    value,
    draw(shown) {
      for (const row of rows) row.hidden = true;
      for (const row of shown) row.hidden = false;
      table.tBodies[0].prepend(...shown);
    },
    exported(matching) {
      const columns = [...listing.headings.keys()].filter((column) => !listing.headings[column].matches(".picture"));
      const linked = $("a[target]", table) ? ["Link"] : [];
      const link = (row) => linked.map(() => $("a[target]", row)?.href ?? "");
      return [
        [...columns.map((column) => plain(listing.headings[column])), ...linked],
        matching.map((row) => [...columns.map((column) => value(row, column)), ...link(row)]),
      ];
    },
  });
  listing.show(rows, rows.length);
  return { listing, rows, filtered: !table.closest(".panel, #record") };
}

async function unpackFamilies() {
  const packed = atob($("#families").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = packed.charCodeAt(place);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { trends, columns } = await new Response(stream).json();
  const names = Object.keys(columns);
  const all = columns.trend.map((_, place) => {
    const family = {};
    for (const name of names) family[name] = columns[name][place];
    return family;
  });
  return { trends, all };
}

function familyListing({ trends, all }) {
  const table = $("table.families");
  const values = [
    (family) => family.title,
    (family) => family.companies.join("; "),
    (family) => family.published,
    (family) => trends[family.trend].name,
    (family) => family.cpc.join(" "),
    (family) => family.number,
  ];
  const cell = (family, column) => {
    const words = values[column](family);
    let content = words;
    if (column === 0 && family.url) content = make("a", { href: family.url, target: "_blank", rel: "noreferrer" }, words);
    if (column === 3) content = make("a", { href: `#${trends[family.trend].anchor}` }, words);
    return make("td", { className: listing.headings[column].className }, content);
  };
  const listing = new Listing(table, {
    limit: FAMILIES_A_PAGE,
    value: (family, column) => values[column](family),
    draw(shown) {
      const row = (family) => make("tr", {}, ...values.map((_, column) => cell(family, column)));
      table.tBodies[0].replaceChildren(...shown.map(row));
    },
    exported: (matching) => [
      [...listing.headings.map(plain), "Key phrases", "Link"],
      matching.map((family) => [...values.map((value) => value(family)), family.phrases.join("; "), family.url]),
    ],
  });
  $("#cut").hidden = all.length >= Number($("#family-list").dataset.total);
  $("#cut span").textContent = counted(all.length);
  return listing;
}

function readFilters() {
  const [text, company, symbol] = ["#word", "#company", "#cpc"].map((id) => $(id).value.trim().toLowerCase());
  const words = text.split(/\s+/).filter(Boolean);
  // Families carry main groups. H01M4 is one of those, and must not take in H01M50 or H01M40.
  const cpc = symbol.toUpperCase().replace(/\s|\/.*/g, "");
  return {
    words,
    company,
    cpc,
    hasWords: (within) => words.every((word) => within.includes(word)),
    hasCompany: (names) => !company || names.some((name) => name.toLowerCase().includes(company)),
    hasClass: (groups) => !cpc || groups.some((group) => (cpc.length > 4 ? group === cpc : group.startsWith(cpc))),
  };
}

function familyMatches(family, filters, trends) {
  if (!filters.hasCompany(family.companies) || !filters.hasClass(family.cpc)) return false;
  if (!filters.words.length) return true;
  const { title, number, phrases, companies, trend } = family;
  family.text ??= [title, number, trends[trend].name, ...phrases, ...companies].join(" ").toLowerCase();
  return filters.hasWords(family.text);
}

// A trend's row stays while any of its families matches. Other rows are judged by their own text and companies.
function rowMatches(row, filters, matchingTrends) {
  const { trend, companies, words = "" } = row.dataset;
  const hasWords = filters.hasWords(`${row.textContent} ${words}`.toLowerCase());
  if (trend) return matchingTrends.has(trend) || (hasWords && !filters.company && !filters.cpc);
  return hasWords && (companies === undefined || filters.hasCompany(companies.split("|")));
}

// A pin narrows the list of families to those behind the number that was clicked.
function pinned(families, pin, trends) {
  $("#pinned").hidden = !pin;
  if (!pin) return families;
  const { pin: trend, filer, phrase } = pin;
  const since = "recent" in pin ? $("#family-list").dataset.recent : "";
  const said = [trends[trend]?.name, filer, phrase && `“${phrase}”`, since && `published since ${since}`];
  $("#pinned span").textContent = said.filter(Boolean).join(" · ");
  return families.filter(
    (family) =>
      (!trend || family.trend === trend) &&
      (!filer || family.companies.includes(filer)) &&
      (!phrase || family.phrases.includes(phrase)) &&
      family.published >= since,
  );
}

function managePanels() {
  let opener;
  addEventListener("keydown", (event) => event.key === "Escape" && $(".panel:target .close")?.click());
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && !link.closest(".panel")) opener = link;
  });
  addEventListener("hashchange", () => location.hash === "#_" && opener?.focus({ preventScroll: true }));
}

async function start() {
  managePanels();
  const tables = $$("table:not(.families)").map(renderedTable).filter((table) => table.filtered);
  const unpacked = unpackFamilies().then((families) => ({
    ...families,
    listing: $("#family-list") && familyListing(families),
  }));
  let pin;

  async function refresh() {
    const { trends, all, listing } = await unpacked;
    const filters = readFilters();
    const families = all.filter((family) => familyMatches(family, filters, trends));
    const matchingTrends = new Set(families.map((family) => family.trend));
    const matches = (row) => rowMatches(row, filters, matchingTrends);
    for (const table of tables) table.listing.show(table.rows.filter(matches), table.rows.length);
    for (const figure of $$("figure[data-companies]")) figure.hidden = !matches(figure);
    listing?.show(pinned(families, pin, trends), all.length);
  }

  $("#filters").hidden = false;
  $("#filters").oninput = refresh;
  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-pin], #pinned button")) return;
    pin = target.closest("[data-pin]")?.dataset;
    for (const input of $$("#filters input")) input.value = "";
    refresh();
  });
  await refresh();
  $("#no-script")?.remove();
  $("#family-list")?.removeAttribute("hidden");
}

start();
