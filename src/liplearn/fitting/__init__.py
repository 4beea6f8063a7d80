"""Models for a user's table, as both `liplearn fit` and the study `measurements` make them."""
