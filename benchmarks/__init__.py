"""Scripts behind the figures in docs/results.md that no verb produces."""
