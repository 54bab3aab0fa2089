"""Solutions as text, as fast as the search finds them."""

import numpy as np

from queenkit.backends.kernel.jit import Block, compiled, reads, writes

# For each column: its digits and a space, padded to three bytes, and then their length.
_CELLS = np.array([[*b"%-3d" % column, len(b"%d " % column)] for column in range(100)], np.uint8)
_NEWLINE = ord("\n")


def columns_text(block: Block) -> bytes:
    """A line for each solution: its columns, each below 100, with spaces between them."""
    if not block.size:
        return b""
    if block.max() >= len(_CELLS):
        raise ValueError(f"column {block.max()} has more than two digits")
    text = np.empty(3 * block.size, np.uint8)
    return text[: _write(np.ascontiguousarray(block), text)].tobytes()


@compiled(reads(np.uint8, 2), writes(np.uint8))
def _write(block: Block, text: Block) -> int:
    end = 0
    for index in range(len(block)):
        for row in range(block.shape[1]):
            column = block[index, row]
            for byte in range(3):  # an unsigned index needs no test for counting from the end
                text[np.uint64(end + byte)] = _CELLS[column, byte]
            end += _CELLS[column, 3]
        text[end - 1] = _NEWLINE
    return end
