// The browser of questions. Text enters the page only as text nodes, never as markup.
const { systems, questions, texts } = JSON.parse(document.getElementById("data").textContent);
const [form, search, sort, order, shown, count, cards, more] =
  ["controls", "search", "sort", "order", "shown", "count", "cards", "more"]
    .map((id) => document.getElementById(id));
const PAGE = 20;
const SHOWN_AT_FIRST = ["gold-joint", "silver-joint", "xgp", "xgf-i"];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function goldCell(question, key) {
  const lines = (question.gold[key] ?? []).map((text, index) =>
    element("p", {}, element("small", {}, key ? `${index + 1} ` : ""), texts[text]));
  return element("td", {}, ...(lines.length ? lines : [element("small", {}, "no gold: not scored")]));
}

function outputCell(question, key, system) {
  const [score, ...outputs] = question.outputs[system.name][key] ?? [""];
  const lines = outputs.map(([text, gold, similarity]) =>
    gold === undefined || system.freeFlow
      ? element("p", {}, texts[text])
      : element("p", {}, element("mark", {}, texts[text]),
        element("small", {}, ` = ${gold + 1} (${similarity.toFixed(2)})`)));
  return element("td", {}, element("span", { className: "score" }, score), ...lines);
}

function table(question, rows, columns) {
  if (!columns.length) return "";
  const header = ["", "gold", ...columns.map(({ name, metric }) => `${name}, ${metric}`)];
  return element("table", {},
    element("tr", {}, ...header.map((name) => element("th", { scope: "col" }, name))),
    ...rows.map(([key, name, right]) => element("tr", { className: right ? "right" : "" },
      element("th", { scope: "row" }, right ? `${name} ✓` : name),
      goldCell(question, key),
      ...columns.map((system) => outputCell(question, key, system)))));
}

function card(question, columns) {
  const answer = question.choices[question.labels.indexOf(question.answer)];
  const choices = question.labels.map((label, index) =>
    [label, `${label}. ${question.choices[index]}`, question.choices[index] === answer]);
  return element("article", {},
    element("h3", {}, question.question, " ", element("small", {}, question.id)),
    table(question, choices, columns.filter((system) => !system.freeFlow)),
    table(question, [["", "paragraph"]], columns.filter((system) => system.freeFlow)));
}

function meanScore(question, name) {
  const scores = Object.values(question.outputs[name]).map(([score]) => score);
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}

function searchedText(question, columns) {
  const outputs = columns.flatMap(({ name }) => Object.values(question.outputs[name]))
    .flatMap(([, ...written]) => written.map(([text]) => text));
  const places = [...Object.values(question.gold).flat(), ...outputs];
  return [question.id, question.question, ...question.choices, ...places.map((at) => texts[at])]
    .join("\n").toLowerCase();
}

function show() {
  const ticked = new FormData(form).getAll("shown");
  const columns = systems.filter(({ name }) => ticked.includes(name) || name === sort.value);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = questions.filter((question) => {
    const text = words.length ? searchedText(question, columns) : "";
    return words.every((word) => text.includes(word));
  });
  if (sort.value) {
    // A question that the system has no score for comes last either way.
    const key = (score) => (Number.isNaN(score) ? 1000 : order.value * score);
    const keys = new Map(found.map((question) => [question, key(meanScore(question, sort.value))]));
    found.sort((a, b) => keys.get(a) - keys.get(b));
  }
  order.disabled = !sort.value;
  count.textContent = `${found.length} of ${questions.length} questions`;
  cards.replaceChildren();
  more.onclick = () => {
    const start = cards.childElementCount;
    cards.append(...found.slice(start, start + PAGE).map((question) => card(question, columns)));
    more.hidden = cards.childElementCount === found.length;
  };
  more.onclick();
}

sort.append(new Option("id", ""), ...systems.map(({ name }) => new Option(name, name)));
shown.append(...systems.map(({ name }) => element("label", {},
  element("input", { type: "checkbox", name: "shown", value: name, checked: SHOWN_AT_FIRST.includes(name) }),
  ` ${name}`)));
form.oninput = show;
form.onsubmit = (event) => event.preventDefault();
show();
