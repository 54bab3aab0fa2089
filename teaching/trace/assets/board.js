// The board at one node, as SVG. A square is 100 units wide.

const SIDE = 100 * n;
const FONT = SIDE / (n > 12 ? 28 : 21);
const MARGIN = 1.6 * FONT;

const corner = (square) => [100 * columnOf(square), 100 * rowOf(square)];

function tile(square, kind, inset = 0) {
  const [x, y] = corner(square), size = 100 - 2 * inset;
  return `<rect class="${kind}" x="${x + inset}" y="${y + inset}" width="${size}" height="${size}"/>`;
}

function ground(node, square) {
  if (data.blocked.includes(square) && !node.queens.includes(square)) return "blocked";
  if (node.dead?.includes(square)) return "failed";
  return (n - rowOf(square) + columnOf(square)) % 2 ? "dark" : "light";
}

/** What stands on a square, as [shape, kind]; nothing on a blocked one or beside a queen. */
function markOn(node, square, chosen) {
  if (node.queens.includes(square)) {
    if (data.given.includes(square)) return ["queen", "given"];
    return ["queen", chosen.includes(square) ? "chosen" : "forced"];
  }
  if (data.blocked.includes(square)) return null;
  if (isLeft(node, square)) return ["dot", "left"];
  return ["cross", !node.parent || isLeft(node.parent, square) ? "lost" : "gone"];
}

function drawBoard(svg, node, asked) {
  const squares = Array.from({ length: n * n }, (_, square) => square);
  const chosen = pathTo(node).map((each) => each.choice);
  const parts = squares.map((square) => tile(square, ground(node, square)));
  if (node.parent) parts.push(tile(node.choice, "latest", 4));
  for (const square of squares) {
    const [shape, kind] = markOn(node, square, chosen) ?? [];
    const [x, y] = corner(square);
    if (shape) {
      parts.push(`<use href="#${shape}" class="${kind}" x="${x}" y="${y}" data-square="${nameOf(square)}"/>`);
    }
  }
  if (asked !== undefined) parts.push(tile(asked, "asked", 4));
  parts.push(`<rect class="${node.solved ? "won" : "edge"}" width="${SIDE}" height="${SIDE}"/>`);
  data.files.forEach((file, i) => {
    parts.push(`<text font-size="${FONT}" x="${-MARGIN / 2}" y="${100 * i + 50}">${n - i}</text>`);
    parts.push(`<text font-size="${FONT}" x="${100 * i + 50}" y="${SIDE + MARGIN / 2}">${file}</text>`);
  });
  svg.setAttribute("viewBox", `${-MARGIN} -8 ${SIDE + MARGIN + 8} ${SIDE + MARGIN + 8}`);
  svg.setAttribute("aria-label", `Queens on: ${node.queens.map(nameOf).join(", ") || "no square"}`);
  svg.innerHTML = parts.join("");
}

/** The square under the pointer, if any. */
function squareAt(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) return undefined;
  return Math.floor(y / 100) * n + Math.floor(x / 100);
}
