"""Reading images and footage, and writing reports."""
