"""Data sets, networks and training. Flight code never imports this."""
