// Implication chains. A node lists each literal that it set, with the clause that implied it.

const CONFLICT = 0; // stands where a literal would; no variable has this number
const NO_CLAUSE = -1;

const squareOf = (search, literal) => search.variables[Math.abs(literal) - 1];

function literalName(search, literal) {
  if (literal === CONFLICT) return "conflict";
  const square = squareOf(search, literal);
  const auxiliary = String(Math.abs(literal) - search.variables.length);
  const name = square === undefined ? "y" + auxiliary.replace(/\d/g, (d) => "₀₁₂₃₄₅₆₇₈₉"[d]) : nameOf(square);
  return (literal < 0 ? "¬" : "") + name;
}

function implications(node) {
  return node.conflict === NO_CLAUSE ? node.implied : [...node.implied, [CONFLICT, node.conflict]];
}

/** The implications of this node that `goal` rests on, each after its causes. */
function chainOf(search, node, goal) {
  const needed = new Set([goal]), chain = [];
  for (const [literal, clause] of [...implications(node)].reverse()) {
    if (!needed.has(literal)) continue;
    chain.unshift([literal, clause]);
    for (const other of search.clauses[clause]?.[0] ?? []) needed.add(-other);
  }
  return chain;
}

/** What can be asked about at a node. The first is the conflict, or else a forced queen. */
function goalsAt(search, node) {
  const interest = (literal) => (literal === CONFLICT ? 0 : literal > 0 ? 1 : 2);
  return implications(node)
    .filter(([literal, clause]) => clause !== NO_CLAUSE && (literal === CONFLICT || squareOf(search, literal) !== undefined))
    .map(([literal]) => literal)
    .sort((a, b) => interest(a) - interest(b) || (a > 0 ? 0 : Math.abs(b) - Math.abs(a)));
}

/** The literal that settled a square, and the node at or above this one that set it. */
function settled(search, node, square) {
  for (const where of pathTo(node)) {
    const found = where.implied.find(([literal]) => squareOf(search, literal) === square);
    if (found) return { where, goal: found[0] };
  }
  return undefined;
}

function chainItem(search, [literal, clause], where) {
  const name = element("b", literalName(search, literal));
  if (clause === NO_CLAUSE) return element("li", name, element("span", `chosen at node ${figure(where.number)}`));
  const [literals, origin] = search.clauses[clause];
  const text = literals.map((each) => literalName(search, each)).join("\u00a0∨ ");
  return element("li", name, element("span", `(${text}) `, element("small", search.sentences[origin])));
}
