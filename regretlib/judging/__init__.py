"""What counts as right: input ranges, exact values and tolerances."""
