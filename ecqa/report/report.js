// The browser of questions, and the tables' buttons. Text enters the page only as text nodes.
const { systems, questions, texts } = JSON.parse(document.getElementById("browsed").textContent);
const [form, search, metric, sort, order, shown, count, cards, more] =
  ["controls", "search", "metric", "sort", "order", "shown", "count", "cards", "more"]
    .map((id) => document.getElementById(id));
const PAGE = 20;
systems.forEach((system, place) => { system.place = place; });

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// ---- Cards

const anchorOf = (question) => `question-${encodeURIComponent(question.id)}`;
const patternsOf = (words) => words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
const searchedWords = () => search.value.split(/\s+/).filter(Boolean);
const metricOf = (system) => (system.metrics.includes(metric.value) ? metric.value : system.metrics[0]);

function highlighted(text) {
  const longestFirst = searchedWords().sort((a, b) => b.length - a.length);
  if (!longestFirst.length) return [text];
  return text.split(new RegExp(`(${patternsOf(longestFirst).join("|")})`, "iu"))
    .map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));
}

function cell(heading, lines, otherwise) {
  const body = lines.length ? lines : [element("p", { className: "none" }, otherwise)];
  return element("div", { className: "cell" }, heading.length ? element("h5", {}, ...heading) : "", ...body);
}

function goldCell(part) {
  const lines = part.gold.map((text, index) => element("p", {},
    element("small", {}, part.free_flow ? "" : `${index + 1}. `), ...highlighted(texts[text])));
  return cell(lines.length ? ["gold"] : [], lines, "not scored: it has no gold, or was left out");
}

function outputCell(part, system) {
  const name = element("span", {}, system.label);
  if (!part.outputs[system.place]) return cell([name], [], "not scored");
  const [values, reasons, ...outputs] = part.outputs[system.place];
  const scores = [...new Set([system.metrics[0], metricOf(system)])].map((own) =>
    element("span", { className: "score" }, `${own} ${values[system.metrics.indexOf(own)] ?? "undefined"}`));
  const lines = outputs.map(([text, gold, similarity]) => {
    const line = element("p", {}, ...highlighted(texts[text]));
    if (gold === undefined || system.free_flow) return line;
    const by = system.matched_by === "exact" ? "" : `, ${system.matched_by} ${similarity.toFixed(2)}`;
    line.className = "matched";
    line.append(" ", element("small", {}, `matches gold ${gold + 1}${by}`));
    return line;
  });
  const made = cell([name, ...scores], lines, "no output");
  for (const [own, [reason, ...faults]] of Object.entries(reasons)) {
    // There is no need to quote an output that is at fault as a whole.
    const quoted = faults.filter(([text]) => outputs.length > 1 || text !== outputs[0]?.[0]);
    made.append(...[`${own} is low: ${reason}`, ...quoted.map(([text, why]) => `“${texts[text]}”: ${why}`)]
      .map((line) => element("p", { className: "reason" }, line)));
  }
  if (system.runs > 1) made.append(element("small", {}, `first of ${system.runs} runs; the score is their mean`));
  return made;
}

function partRow(part, columns) {
  const own = columns.filter((system) => system.free_flow === part.free_flow);
  if (part.free_flow && !own.length) return "";
  const verdict = part.right === null ? "" : part.right ? "right" : "wrong";
  // With paragraphs alone, the choices are only listed.
  const cells = own.length ? [goldCell(part), ...(part.gold.length ? own : []).map((s) => outputCell(part, s))] : [];
  return element("div", { className: `part ${verdict}` },
    element("h4", {}, ...(part.free_flow ? ["Paragraph"] : highlighted(part.name)), " ", element("small", {}, verdict)),
    element("div", { className: "cells" }, ...cells));
}

function card(question, columns) {
  const link = element("a", { className: "id", href: `#${anchorOf(question)}` }, ...highlighted(question.id));
  return element("article", { id: anchorOf(question) },
    element("h3", {}, ...highlighted(question.text), " ", link),
    ...question.parts.map((part) => partRow(part, columns)));
}

// ---- Searching and sorting

function meanScore(question, system) {
  const at = system.metrics.indexOf(metricOf(system));
  const scores = question.parts.flatMap((part) => part.outputs[system.place]?.[0][at] ?? []);
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}

function searchedText(question, columns) {
  const lines = question.parts.flatMap((part) => {
    const own = columns.filter((system) => system.free_flow === part.free_flow);
    const outputs = own.flatMap((system) => part.outputs[system.place]?.slice(2) ?? []);
    const places = own.length ? [...part.gold, ...outputs.map(([text]) => text)] : [];
    return [part.name, ...places.map((place) => texts[place])];
  });
  return [question.id, question.text, ...lines].join("\n");
}

const ticked = () => new FormData(form).getAll("show");
const shownSystems = () => systems.filter(({ name }) => ticked().includes(name) || name === sort.value);

function show() {
  const columns = shownSystems();
  const wanted = patternsOf(searchedWords()).map((pattern) => new RegExp(pattern, "iu"));
  const found = questions.filter((question) => {
    const text = wanted.length ? searchedText(question, columns) : "";
    return wanted.every((word) => word.test(text));
  });
  const sortedBy = systems.find(({ name }) => name === sort.value);
  if (sortedBy) {
    // A question that the system has no score for comes last either way.
    const key = (score) => (Number.isNaN(score) ? 1000 : order.value === "best" ? -score : score);
    const keys = new Map(found.map((question) => [question, key(meanScore(question, sortedBy))]));
    found.sort((a, b) => keys.get(a) - keys.get(b));
  }
  order.disabled = !sortedBy;
  count.textContent = `${found.length} of ${questions.length} questions`
    + (sortedBy ? `, by the mean ${metricOf(sortedBy)} of ${sortedBy.name}` : "");
  cards.replaceChildren();
  let end = 0;
  more.onclick = () => {
    const page = found.slice(end, end += PAGE).filter((question) => !document.getElementById(anchorOf(question)));
    cards.append(...page.map((question) => card(question, columns)));
    more.hidden = end >= found.length;
  };
  more.onclick();
}

// ---- The view is the address's query, which leaves its fragment for anchors.

const FIELDS = { search, metric, sort, order };
let shownQuery, wasTyping = false;

function saveView(event) {
  const query = new URLSearchParams();
  for (const [name, field] of Object.entries(FIELDS)) {
    if (field.value && field.selectedIndex !== 0) query.set(name, field.value);
  }
  for (const name of ticked().length ? ticked() : [""]) query.append("show", name);
  const isTyping = event.target === search;
  history[isTyping && wasTyping ? "replaceState" : "pushState"](null, "", `?${query}#questions`);
  [shownQuery, wasTyping] = [location.search, isTyping];
  show();
}

function loadView() {
  wasTyping = false;
  if (location.search !== shownQuery) {
    const query = new URLSearchParams(shownQuery = location.search);
    for (const [name, field] of Object.entries(FIELDS)) {
      field.value = query.get(name) ?? "";
      if (field.selectedIndex < 0) field.selectedIndex = 0;
    }
    shown.querySelectorAll("input").forEach((box, place) => {
      box.checked = query.has("show") ? query.getAll("show").includes(box.value) : systems[place].is_shown;
    });
    show();
  }
  const linked = questions.find((question) => `#${anchorOf(question)}` === location.hash);
  if (linked && !document.getElementById(anchorOf(linked))) {
    const made = card(linked, shownSystems());
    made.prepend(element("p", { className: "note" }, "The question that the address names:"));
    cards.prepend(made);
    made.scrollIntoView();
  }
}

const metrics = new Set(systems.flatMap((system) => system.metrics));
metric.append(new Option("as in the findings", ""), ...[...metrics].map((name) => new Option(name, name)));
sort.append(new Option("the data's order", ""), ...systems.map(({ name }) => new Option(name, name)));
shown.append(...systems.map(({ name, label }) => element("label", {},
  element("input", { type: "checkbox", name: "show", value: name }), ` ${label}`)));
form.oninput = saveView;
form.onsubmit = (event) => event.preventDefault();
addEventListener("popstate", loadView);
loadView();

// ---- Copying a table

for (const button of document.querySelectorAll(".copy button")) {
  button.onclick = async () => {
    const status = button.parentElement.querySelector("output");
    try {
      await navigator.clipboard.writeText(button.dataset.text);
      status.replaceChildren(`Copied as ${button.textContent}.`);
    } catch {
      // A page that is served without HTTPS has no clipboard.
      status.replaceChildren("Copy it from here:", element("pre", {}, button.dataset.text));
    }
  };
}
