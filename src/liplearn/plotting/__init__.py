"""What the figures share: the style, the grid of panels, and the table behind a figure."""
