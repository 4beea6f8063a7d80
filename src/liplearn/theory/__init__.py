"""What the errors should be. Formulas, and no simulation."""
