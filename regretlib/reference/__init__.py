"""The reference implementation: formulas, and the validation around them."""
