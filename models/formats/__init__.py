"""Problems, boards and models as text: what users bring, and what other programs read."""
