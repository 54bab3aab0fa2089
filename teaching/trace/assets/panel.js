// One of the two searches on show.

class Panel {
  constructor(section, strategy, player) {
    this.part = (name) => section.querySelector(`.${name}`);
    this.tree = new Tree(this.part("tree"));
    this.menu = this.part("strategy");
    this.menu.selectedIndex = strategy;
    this.menu.addEventListener("change", () => player.refresh());
    this.part("tree").addEventListener("click", (event) => {
      player.goTo(this.tree.nearest(event.offsetX, event.offsetY).number);
    });
    this.part("board").addEventListener("click", (event) => {
      const square = squareAt(this.part("board"), event);
      const answer = this.search.clauses && square !== undefined && settled(this.search, this.node, square);
      if (answer) this.explain(answer.goal, answer.where);
    });
    this.part("why").addEventListener("change", (event) => {
      const goal = Number(event.target.value);
      const where = pathTo(this.node).find((node) => implications(node).some(([x]) => x === goal));
      this.explain(goal, where);
    });
  }

  get search() {
    return data.searches[this.menu.selectedIndex];
  }

  show(position, depth) {
    const { search, part } = this;
    const node = (this.node = search.nodes[Math.min(position, search.last)]);
    part("about").textContent = search.about;
    part("counts").replaceChildren(...counts(search, node));
    part("notice").textContent = notice(search);
    part("notice").hidden = !notice(search);
    part("move").textContent = move(search, node);
    part("notes").replaceChildren(...node.notes.map((note) => element("li", search.sentences[note])));
    part("outcome").textContent = outcome(search, node);
    part("outcome").className = `outcome ${node.dead ? "dead-end" : node.solved ? "solved" : ""}`;
    part("now").classList.toggle("clauses", Boolean(search.clauses));
    this.explain(search.clauses && goalsAt(search, node)[0], node);
    this.tree.draw(search, node, depth);
  }

  /** Draw the board, with the chain that led to `goal` at the node `where`, if there is one. */
  explain(goal, where) {
    const { search, node, part } = this;
    part("chain").hidden = goal === undefined;
    drawBoard(part("board"), node, goal ? squareOf(search, goal) : undefined);
    if (goal === undefined) return;
    const goals = new Set([...goalsAt(search, node), goal]);
    part("why").replaceChildren(...[...goals].map((x) => new Option(literalName(search, x), x, false, x === goal)));
    const items = chainOf(search, where, goal).map((implication) => chainItem(search, implication, where));
    part("chain").querySelector("ol").replaceChildren(...items);
  }
}

function counts(search, node) {
  const count = (number, noun) => [" · ", element("b", figure(number)), ` ${noun}${number === 1 ? "" : "s"}`];
  const total = ` of ${figure(search.last)}${search.ending === "complete" ? "" : "+"}`;
  return ["node ", element("b", figure(node.number)), total, ...count(node.deadEnds, "dead end"), ...count(node.solutions, "solution")];
}

function notice(search) {
  if (!["node limit", "size limit"].includes(search.ending)) return "";
  return `Cut short at the ${search.ending}, after ${figure(search.last)} nodes. The counts are partial.`;
}

function move(search, node) {
  if (!node.parent) return "Before any choice";
  const backtracked = node.parent !== search.nodes[node.number - 1];
  return `${backtracked ? "Back up, and try" : "Try"} ${nameOf(node.choice)}`;
}

function outcome(search, node) {
  const here = node.dead ? "Dead end." : node.solved ? `Solution ${figure(node.solutions)}.` : "";
  if (node.number < search.last) return here;
  const end = search.ending === "complete" ? "The search is complete." : `The recording stops here, at the ${search.ending}.`;
  return `${here} ${end}`.trim();
}
