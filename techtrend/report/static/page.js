
// What is searched for or chosen lives in the address's query alone, so that reloading and Back keep it in step.
const readChoices = () => new URLSearchParams(location.search);

function writeChoices(choices, { newEntry = false } = {}) {
  const address = new URL(location.href);
  address.search = choices;
  history[newEntry ? "pushState" : "replaceState"](null, "", address);
}

// A trend's or finding's row stays while any of its documents matches. Others are judged by their own text.
function rowMatches(row, filters, matching) {
  const { trend, finding, companies, words = "" } = row.dataset;
  row.searchText ??= searchable([...[...row.children].map(plain), words].join(" | "));
  const hasWords = holdsAll(row.searchText, filters.terms);
  const byDocument = trend ? matching.trends.has(trend) : matching.findings.has(finding);
  if (trend || finding) return byDocument || (hasWords && !filters.company && !filters.cpc);
  return hasWords && (companies === undefined || filters.hasCompany(companies.split("|")));
}

// An open panel has the focus, keeps it, and gives it back to the link that opened it.
function managePanels() {
  let opener;
  const open = () => $(".panel:target article");
  const follow = () => {
    for (const part of $$("body > :not(.panel)")) part.inert = Boolean(open());
    if (open()) open().focus({ preventScroll: true });
    else if (location.hash === "#_" || !location.hash) opener?.focus({ preventScroll: true });
  };
  addEventListener("keydown", (event) => {
    if (!open()) return;
    if (event.key === "Escape") $(".close", open()).click();
    if (event.key !== "Tab") return;
    const stops = $$("a[href]:not([tabindex]), button", open()).filter((stop) => stop.getClientRects().length);
    const ends = event.shiftKey ? [open(), stops[0]] : [stops.at(-1)];
    if (!ends.includes(document.activeElement)) return;
    event.preventDefault();
    stops.at(event.shiftKey ? -1 : 0).focus();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && !link.closest(".panel")) opener = link;
  });
  addEventListener("hashchange", follow);
  addEventListener("load", follow);
}

async function start() {
  managePanels();
  const tables = $$("table:not(.documents)").map(renderedTable).filter((table) => table.filtered);
  const inputs = $$("#filters input");
  const list = $("#document-list");
  const documents = await unpack();
  const listing = list && documentListing(documents);

  function refresh() {
    const choices = readChoices();
    for (const input of inputs) input.value = choices.get(input.id) ?? "";
    const filters = readFilters(choices);
    const found = matchingDocuments(documents, filters);
    const matching = {
      trends: new Set(found.map((row) => row.trend)),
      findings: new Set(found.flatMap((row) => row.findings.map((one) => one.id))),
    };
    const searching = Boolean(filters.terms.length || filters.company || filters.cpc);
    const matches = (row) => !searching || rowMatches(row, filters, matching);
    for (const table of tables) table.listing.show(table.rows.filter(matches), table.rows.length);
    for (const figure of $$("figure[data-companies]")) figure.hidden = !matches(figure);

    let count = `${counted(tables.reduce((sum, table) => sum + table.listing.rows.length, 0))} rows`;
    let chosen = "";
    if (list) {
      listing.show(chosenDocuments(found, choices), documents.all.length);
      chosen = choicesInWords(choices, documents);
      count = `${counted(listing.rows.length)} ${listing.rows.length === 1 ? list.dataset.one : list.dataset.many}`;
      $("#chosen").hidden = !chosen;
      $("#chosen span").textContent = `${count}: ${chosen}`;
    }
    document.body.classList.toggle("searching", searching || Boolean(chosen));
    $("#matches").hidden = !searching;
    $("#matches span").textContent = `${count} found${chosen && ` in ${chosen}`}. Every table is filtered.`;
  }

  function choose(choices, options) {
    writeChoices(choices, options);
    refresh();
  }

  $("#filters").oninput = ({ target }) => {
    const choices = readChoices();
    if (target.value) choices.set(target.id, target.value);
    else choices.delete(target.id);
    choose(choices);
    $("#documents")?.scrollIntoView();
  };
  addEventListener("click", (event) => {
    const link = event.target.closest("[data-list]");
    if (link) {
      event.preventDefault();
      // Moving to the list makes the entry that Back undoes, unless the address names the list already.
      const there = location.hash === "#documents";
      location.hash = "documents";
      choose(new URLSearchParams(link.dataset.list), { newEntry: there });
      $("#documents").scrollIntoView();
    } else if (event.target.closest("#chosen button, #matches button")) {
      choose(new URLSearchParams(), { newEntry: true });
      $("#documents")?.scrollIntoView();
    }
  });
  addEventListener("popstate", refresh);

  $("#filters").hidden = false;
  refresh();
  $("#no-script")?.remove();
  list?.removeAttribute("hidden");
  if (location.search && ["", "#documents"].includes(location.hash)) $("#documents")?.scrollIntoView();
}

start();
