"""Solutions as text, as fast as the search finds them."""

import numpy as np

from queenkit.backends.kernel.jit import Block, compiled, reads, writes

_ZERO, _SPACE, _NEWLINE = b"0 \n"


def columns_text(block: Block) -> bytes:
    """A line for each solution: its columns, each below 100, with spaces between them."""
    text = np.empty(3 * block.size, np.uint8)
    return text[: _write(np.ascontiguousarray(block), text)].tobytes() if block.size else b""


@compiled(reads(np.uint8, 2), writes(np.uint8))
def _write(block: Block, text: Block) -> int:
    end = 0
    for index in range(len(block)):
        for row in range(block.shape[1]):
            column = block[index, row]
            text[end] = _ZERO + column // 10
            end += column >= 10  # no branch: a leading zero is overwritten
            text[end] = _ZERO + column % 10
            text[end + 1] = _SPACE
            end += 2
        text[end - 1] = _NEWLINE
    return end
