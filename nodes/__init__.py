"""Thin rclpy nodes, one a file. This is the only source that imports rclpy."""

import gc
import signal

# A node that is stopped while it is still importing has nothing to clean up, and should not print a traceback.
signal.signal(signal.SIGINT, signal.SIG_DFL)
# Importing makes no garbage, yet at the usual threshold the search for it slows a node's start.
gc.set_threshold(50_000)
