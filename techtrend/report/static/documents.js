
// The list of every document. A number on the page opens it with these choices, which pick the rows behind it.
const CHOICES = ["finding", "trend", "subtopic", "filer", "phrase", "period", "since"];
const DOCUMENTS_A_PAGE = 12;

async function unpack() {
  const text = atob($("#packed").textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = text.charCodeAt(place);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const packed = await new Response(stream).json();
  const names = Object.keys(packed.columns);
  const all = packed.columns.trend.map((_, place) => {
    const row = { findings: [] };
    for (const name of names) row[name] = packed.columns[name][place];
    return row;
  });
  for (const [id, finding] of Object.entries(packed.findings)) {
    for (const period of ["before", "recent"]) {
      for (const place of finding[period]) all[place].findings.push({ id, period });
    }
  }
  all.sort((one, other) => (one.published < other.published) - (one.published > other.published));
  const [trends, subtopics, findings] = ["trends", "subtopics", "findings"].map((key) => new Map(Object.entries(packed[key])));
  return { all, trends, subtopics, findings };
}

function documentListing({ trends, all }) {
  const table = $("table.documents");
  const values = [
    (row) => row.title,
    (row) => row.companies.join("; "),
    (row) => row.published,
    (row) => trends.get(row.trend)?.name ?? "Muted",
    (row) => row.cpc.join(" "),
    (row) => row.number,
  ];
  const cell = (row, column) => {
    const [words, trend] = [values[column](row), trends.get(row.trend)];
    let content = words;
    if (column === 0 && row.url) content = make("a", { href: row.url, target: "_blank", rel: "noreferrer" }, words);
    if (column === 3 && trend) content = make("a", { href: `#${trend.anchor}` }, words);
    return make("td", { className: listing.headings[column].className }, content);
  };
  const listing = new Listing(table, {
    limit: DOCUMENTS_A_PAGE,
    value: (row, column) => values[column](row),
    draw(shown) {
      const line = (row) => make("tr", {}, ...values.map((_, column) => cell(row, column)));
      table.tBodies[0].replaceChildren(...shown.map(line));
    },
    exported: (matching) => [
      [...listing.headings.map(plain), "Key phrases", "Link"],
      matching.map((row) => [...values.map((value) => value(row)), row.phrases.join("; "), row.url]),
    ],
  });
  $("#cut").hidden = all.length >= Number($("#document-list").dataset.total);
  $("#cut span").textContent = counted(all.length);
  return listing;
}

// Sets `filters.terms` to those that were used, which is with an open end if whole words found nothing.
function matchingDocuments({ all, trends }, filters) {
  const rows = all.filter((row) => filters.hasCompany(row.companies) && filters.hasClass(row.cpc));
  if (!filters.terms.length) return rows;
  for (const row of rows) {
    const fields = [row.title, row.number, trends.get(row.trend)?.name ?? "", ...row.phrases, ...row.companies];
    row.text ??= searchable(fields.join(" | "));
  }
  const found = rows.filter((row) => holdsAll(row.text, filters.terms));
  if (found.length) return found;
  filters.terms = withOpenEnd(filters.terms);
  return rows.filter((row) => holdsAll(row.text, filters.terms));
}

function chosenDocuments(rows, choices) {
  const [finding, trend, subtopic, filer, phrase, period, since] = CHOICES.map((name) => choices.get(name));
  const inPeriod = (dated) => !period || dated.period === period;
  return rows.filter(
    (row) =>
      (finding ? row.findings.some((one) => one.id === finding && inPeriod(one)) : inPeriod(row)) &&
      (!trend || row.trend === trend) &&
      (!subtopic || row.subtopic === subtopic) &&
      (!filer || row.companies.includes(filer)) &&
      (!phrase || row.phrases.includes(phrase)) &&
      row.published >= (since ?? ""),
  );
}

function choicesInWords(choices, { trends, subtopics, findings }) {
  const [finding, trend, subtopic, filer, phrase, period, since] = CHOICES.map((name) => choices.get(name));
  const words = [
    finding && (findings.get(finding)?.name ?? finding),
    trend && (trends.get(trend)?.name ?? trend),
    subtopic && (subtopics.get(subtopic) ?? subtopic),
    filer,
    phrase && `“${phrase}”`,
    period && ($("#document-list").dataset[period] || period),
    since && `published since ${since}`,
  ];
  return words.filter(Boolean).join(" · ");
}
