"""From a design to its figures, and the published figures beside them."""
