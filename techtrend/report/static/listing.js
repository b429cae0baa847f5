// The page is complete without its scripts, which are joined into one. This part sorts, pages and exports tables.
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
    this.source.draw(this.rows.slice(0, shown), this.rows);
    this.more.hidden = shown === matching;
    const words = [];
    if (matching < this.total) words.push(`${counted(matching)} of ${counted(this.total)} match`);
    if (shown < matching) words.push(`showing ${counted(shown)}${words.length ? "" : ` of ${counted(matching)}`}`);
    this.count.textContent = words.join("; ").replace(/^s/, "S");
    this.count.hidden = !words.length;
    this.count.classList.toggle("shown", matching === this.total);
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
    // Rows that match but lie beyond those shown are left to the style sheet, which may print them.
    draw(shown, matching) {
      for (const row of rows) row.hidden = true;
      matching.forEach((row, place) => {
        row.hidden = false;
        row.classList.toggle("beyond", place >= shown.length);
      });
      table.tBodies[0].prepend(...matching);
    },
    exported(matching) {
      const columns = [...listing.headings.keys()].filter((column) => !listing.headings[column].matches(".picture, .screen"));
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
